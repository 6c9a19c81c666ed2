"""Time the commands as whole processes, with bytecode cached, and print a Markdown table.

python benchmarks/commands.py [startup] [scale] [papers] [rerun]
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

Row = tuple[str, str, str, str, str]
VERIFY = str(Path(sys.executable).with_name("verify"))
REPEATED_CALLS = """
import time, verify
verify.prove("x^2 >= 0")
start = time.perf_counter()
inside = sum(verify.prove(f"x^2 + {n} >= 0").seconds for n in range(500))
print((time.perf_counter() - start) / 500, inside / 500)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    output: str


def measure(*command: str) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        print(f"{' '.join(command)} exited with {os.waitstatus_to_exitcode(status)}", file=sys.stderr)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def startup() -> Iterator[Row]:
    commands = {
        "import click": (sys.executable, "-c", "import click"),
        "import sympy": (sys.executable, "-c", "import sympy"),
        "import verify": (sys.executable, "-c", "import verify"),
        "verify --help": (VERIFY, "--help"),
        "verify prove": (VERIFY, "prove", "x^4 + y^4 + 2 >= 4*x*y"),
    }
    rounds = [{name: measure(*command).seconds for name, command in commands.items()} for _ in range(7)]
    best = {name: min(times[name] for times in rounds) for name in commands}
    for name, peer, target in (
        ("import verify", "import click", "at most 3"),
        ("verify --help", "import click", "at most 3"),
        ("verify prove", "import sympy", "below 1"),
    ):
        against = f"`{peer}`: {1000 * best[peer]:.0f} ms"
        yield f"`{name}`", f"{1000 * best[name]:.0f} ms", against, f"{best[name] / best[peer]:.2f}", target
    whole, inside = map(float, measure(sys.executable, "-c", REPEATED_CALLS).output.split())
    against = f"the check alone: {1000 * inside:.2f} ms"
    yield "A repeated `verify.prove`", f"{1000 * whole:.2f} ms", against, f"{whole / inside:.2f}", ""


def scale() -> Iterator[Row]:
    def run(count: int) -> Cost:
        claims = (
            f'[[claim]]\nid = "c{n}"\ngiven = ["x > 0"]\nshow = "x^2 + {n} {">" if n % 4 else "<"} 0"\n'
            for n in range(count)
        )
        Path("claims.toml").write_text("".join(claims))
        return measure("sh", "-c", f'"{VERIFY}" run claims.toml --fresh; [ $? = 1 ]')  # a quarter are false

    run(10)
    small, large = run(1000), run(10_000)
    for unit, name, before, after in zip(("s", "MB"), ("time", "memory"), small, large, strict=False):
        against = f"1,000 claims: {before:.1f} {unit}"
        yield f"10,000 claims, {name}", f"{after:.1f} {unit}", against, f"{after / before:.2f}", "at most 10"


def papers() -> Iterator[Row]:
    measure(VERIFY, "list")
    two, one = (measure(VERIFY, "run", "--fresh", "--jobs", jobs).seconds for jobs in "21")
    recheck = min(measure(VERIFY, "recheck", "reports/report.json").seconds for _ in range(2))
    against = f"two workers: {two:.1f} s"
    yield "Both papers, one worker", f"{one:.1f} s", against, f"{one / two:.2f}", "at least 1.7"
    yield "Both papers, `verify recheck`", f"{recheck:.1f} s", against, f"{recheck / two:.2f}", "at most 0.33"


def rerun() -> Iterator[Row]:
    shutil.copytree(Path(__file__).parents[1] / "proofs_checks", "proofs_checks")
    whole, again = (measure(VERIFY, "run", "proofs_checks").seconds for _ in range(2))
    yield (
        "Both papers, unchanged",
        f"{again:.1f} s",
        f"the first run: {whole:.1f} s",
        f"{again / whole:.2f}",
        "",
    )
    lemmas = json.loads(Path("reports/report.json").read_text())["lemmas"]
    excess = {}
    for lemma in lemmas[::6]:
        with open(lemma["checks"][0]["source"]["file"], "a") as module:
            module.write('lemma.let(unused_name="1")\n')  # which every check of the lemma depends on
        own = sum(check["seconds"] for check in lemma["checks"])
        excess[measure(VERIFY, "run", "proofs_checks").seconds - own] = own
    for name, extra in (("median", sorted(excess)[len(excess) // 2]), ("worst", max(excess))):
        own = excess[extra]
        work = f"Both papers, one lemma edited, {name} of {len(excess)}"
        yield work, f"{own + extra:.1f} s", f"its checks: {own:.1f} s", f"{extra:+.1f} s", "at most +2 s"


def main() -> None:
    parts = {part.__name__: part for part in (startup, scale, papers, rerun)}
    chosen = sys.argv[1:] or list(parts)
    if not set(chosen) <= set(parts):
        sys.exit(__doc__)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, ".cache")
        for name in chosen:
            for row in parts[name]():
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
