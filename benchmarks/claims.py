"""Run verify, z3 and cvc5 side by side on claims of known truth: python benchmarks/claims.py

Prints Markdown tables and plots the claims decided against time. One claim runs at a time, and each tool
is timed inside its worker. PAR-2 is the mean time, with twice the limit for a claim that is not answered
rightly. The median is over the right answers. z3 and cvc5 get sequences and functions with
quantifiers and recursive definitions, and the same hints. Needs the `benchmarks` extra and a POSIX system.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click
import peers
from peers import Answer

from verify.claims.reading.statement import Statement

ROOT = Path(__file__).resolve().parent.parent
FILES = [ROOT / "tests" / "data" / f"{name}.toml" for name in ("field", "traps", "textbook")]
TOOLS = ("verify", *peers.SOLVERS)
LABELS = ("id", "family", "kind", "level", "truth", "why", "witness", "source")
UNION = "z3 or cvc5"
#: Seconds that verify may take beyond twice z3's time.
ALLOWANCE = 0.02


class Score(NamedTuple):
    """One tool on one file."""

    right: dict[str, float]  # seconds, by the claim's id
    wrong: set[str]
    claims: int


Scores = dict[str, Score]


def statement(labelled: dict[str, Any]) -> dict[str, Any]:
    """What a tool may see of a claim."""
    return {key: value for key, value in labelled.items() if key not in LABELS}


def as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {json.dumps(text)}" for key, text in value.items()) + "}"
    return json.dumps(value)


def run_verify(claims: list[dict[str, Any]], limit: float) -> list[Answer]:
    lines = []
    for number, claim in enumerate(claims):
        table = {"id": f"c{number}", **statement(claim)}
        lines += ["[[claim]]", *(f"{key} = {as_toml(value)}" for key, value in table.items())]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "claims.toml").write_text("\n".join(lines))
        command = [
            str(Path(sys.executable).with_name("verify")),
            "run",
            "claims.toml",
            "--fresh",
            "--out",
            "out",
        ]
        options = ["--jobs", "1", "--timeout", str(limit)]
        done = subprocess.run(command + options, cwd=folder, capture_output=True, text=True)
        report = Path(folder, "out", "report.json")
        if not report.exists():
            raise click.ClickException(f"verify wrote no report: {done.stderr}")
        checks = {lemma["id"]: lemma["checks"][0] for lemma in json.loads(report.read_bytes())["lemmas"]}
    return [Answer(checks[f"c{n}"]["verdict"], checks[f"c{n}"]["seconds"]) for n in range(len(claims))]


def run_peer(solver: str, claims: list[dict[str, Any]], limit: float) -> list[Answer]:
    peers.warm_up(solver)
    answers = []
    for table in map(statement, claims):
        hints, read = table.pop("hints", []), Statement(table)
        answers.append(peers.solve(solver, read.claim, limit, read.hints(hints)))
    return answers


def judge(claims: list[dict[str, Any]], answers: list[Answer]) -> Score:
    right, wrong = {}, set()
    for claim, (verdict, seconds) in zip(claims, answers, strict=True):
        if verdict == ("proved" if claim["truth"] else "refuted"):
            right[claim["id"]] = seconds
        elif verdict != "undecided":
            wrong.add(claim["id"])
    return Score(right, wrong, len(claims))


def union(first: Score, second: Score) -> Score:
    """The score of always picking the better of two tools."""
    right = first.right | {
        name: min(time, first.right.get(name, time)) for name, time in second.right.items()
    }
    return Score(right, (first.wrong | second.wrong) - right.keys(), first.claims)


def score_file(path: Path, tools: tuple[str, ...], limit: float) -> Scores:
    claims = tomllib.loads(path.read_text("utf-8"))["claim"]
    scores = {}
    for tool in tools:
        click.echo(f"{path.name}: running {tool} on {len(claims)} claims", err=True)
        answers = run_verify(claims, limit) if tool == "verify" else run_peer(tool, claims, limit)
        scores[tool] = judge(claims, answers)
        for name in sorted(scores[tool].wrong):
            click.echo(f"{path.name}: {tool} gave a wrong answer or an error on {name}", err=True)
    if {"z3", "cvc5"} <= scores.keys():
        scores[UNION] = union(scores["z3"], scores["cvc5"])
    return scores


def score_table(results: dict[Path, Scores], limit: float) -> Iterator[str]:
    yield "| File | Tool | Right | Wrong or error | PAR-2 | Median |\n|---|---|---|---|---|---|"
    for path, scores in results.items():
        for tool, (right, wrong, claims) in scores.items():
            par2 = (sum(right.values()) + 2 * limit * (claims - len(right))) / claims
            middle = f"{1000 * median(right.values()):.0f} ms" if right else "none"
            counts = f"{len(right)} of {claims} | {len(wrong)}"
            yield f"| `{path.name}` | {tool} | {counts} | {par2:.2f} s | {middle} |"


def overhead_table(results: dict[Path, Scores]) -> Iterator[str]:
    heading = f"Of those, verify misses or needs over twice z3's time plus {1000 * ALLOWANCE:.0f} ms"
    yield f"| File | z3 decides | {heading} |\n|---|---|---|"
    for path, scores in results.items():
        ours, theirs = scores["verify"].right, scores["z3"].right
        slow = sum(name not in ours or ours[name] > 2 * time + ALLOWANCE for name, time in theirs.items())
        yield f"| `{path.name}` | {len(theirs)} | {slow} |"


def draw(results: dict[Path, Scores], limit: float, target: Path) -> None:
    """For each tool, how many claims of all the files it answers rightly within a given time each."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    files = list(results.values())
    for tool, style in zip(files[0], ("-", "--", ":", "-."), strict=False):
        times = sorted(min(time, limit) for scores in files for time in scores[tool].right.values())
        counts = [*range(len(times) + 1), len(times)]
        axes.step([0, *times, limit], counts, style, where="post", label=f"{tool}: {len(times)}")
    total = sum(next(iter(scores.values())).claims for scores in files)
    axes.set(xscale="log", xlim=(limit / 5000, limit), xlabel="Seconds allowed for each claim")
    axes.set(ylim=(0, total), ylabel=f"Claims decided, of {total}")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    target.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(target)


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--limit", type=click.FloatRange(0, min_open=True), default=5, help="Seconds a claim (5).")
@click.option(
    "--tool", "tools", type=click.Choice(TOOLS), multiple=True, default=TOOLS, help="Repeatable (all)."
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to draw. Without it, only a run with no arguments draws, to docs/images/claims.svg.",
)
def main(files: tuple[Path, ...], limit: float, tools: tuple[str, ...], plot: Path | None) -> None:
    results = {path: score_file(path, tools, limit) for path in files or FILES}
    click.echo("\n".join(score_table(results, limit)))
    if {"verify", "z3"} <= set(tools):
        click.echo("\n".join(["", *overhead_table(results)]))
    if plot or not sys.argv[1:]:
        draw(results, limit, plot or ROOT / "docs" / "images" / "claims.svg")


if __name__ == "__main__":
    main()
