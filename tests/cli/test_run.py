import os
import runpy
from pathlib import Path

import pytest

import verify

CONTRADICTORY = "lemma.step('Vacuous', 'x > 5', given=['x > 1', 'x < 0'])\n"
FALSE = "lemma.step('False', 'x > 0')\n"
ERRATUM = "lemma.step('False', 'x > 0', erratum='Not at 0.')\n"


def test_a_claim_file_gives_three_reports_and_a_summary(project):
    project.claims(true="x^2 >= 0", false="x^2 >= x")
    output = project.verify("run", "claims.toml", code=1)
    assert project.verdicts() == {"true": "proved", "false": "refuted"}
    assert project.checks("false")[0]["witness"] == {"x": "1/2"}
    assert sorted(os.listdir("reports")) == ["report.html", "report.json", "report.md"]
    assert "at x = 1/2" in output
    assert "2 lemmas: 1 proved, 1 refuted" in output
    assert project.report()["command"] == "verify run claims.toml --seed 0"


@pytest.mark.parametrize(
    ("body", "options", "code", "heading"),
    [
        (ERRATUM, [], 0, "Declared errata, confirmed"),
        (ERRATUM, ["--strict"], 1, "Not at 0."),
        ("lemma.step('True', 'x == x', erratum='Mistaken.')", [], 1, "Declared errata that passed"),
        (CONTRADICTORY, [], 3, "Undecided"),
        (CONTRADICTORY + FALSE, [], 1, "Refuted"),
        (FALSE + "lemma.step('Bad', '2x > 0')", [], 2, "Errors"),
    ],
)
def test_exit_codes(project, body, options, code, heading):
    project.module("a.py", body)
    assert heading in project.verify("run", "a.py", *options, code=code)


def test_the_results_do_not_depend_on_the_number_of_workers(project):
    project.claims(**{f"c{n}": f"x^4 + y^2 + {n}*x*y + 1 >= exp(-x^2)" for n in range(8)})
    for jobs in "13":
        project.verify("run", "claims.toml", "--jobs", jobs, "--out", jobs, code=1)
    assert project.results("1") == project.results("3")


def test_a_lemma_runs_alone_though_it_uses_others(project):
    project.module("paper/a.py", uses=["b", "listed"])
    project.module("paper/b.py")
    project.claims("paper/claims.toml", listed="1 > 0")
    for selection in (["paper/a.py"], ["paper::a"], ["paper", "-k", "TITLE OF A"]):
        project.verify("run", *selection)
        assert project.verdicts() == {"a": "proved"}


def test_a_lemma_named_twice_runs_once(project):
    project.module("paper/a.py")
    project.claims("paper/claims.toml", listed="1 > 0")
    project.verify("run", "paper", "paper/a.py", "./paper/claims.toml")
    assert list(project.verdicts()) == ["a", "listed"]


def test_bad_ids_and_uses_are_errors_that_name_the_cause(project):
    project.module("first.py", uses=["second"])
    project.module("second.py", uses=["first"])
    project.module("typo.py", uses=["secnod"])
    project.module("fine.py", uses=["first"])
    project.claims("more.toml", fine="1 > 0")
    output = project.verify("run", ".", code=2)
    assert "first uses second uses first" in output or "second uses first uses second" in output
    assert "unknown lemma 'secnod'; the nearest known one is 'second'" in output
    assert "the id 'fine' is a duplicate" in output
    assert [name for name, verdict in project.verdicts().items() if verdict != "error"] == ["fine"]


def test_same_as_must_name_an_erratum(project):
    slip = "lemma.step({!r}, '0 > 1', erratum='No.', same_as={!r})\n"
    project.module("first.py", "lemma.step('Slip', '0 > 1', erratum='No.')")
    project.module("sound.py")
    targets = ["first", "first::slip", "frist", "first::slap", "sound", "echo::f"]
    project.module("echo.py", "".join(map(slip.format, "abcdef", targets)))
    output = project.verify("run", "echo.py", code=2)
    assert [check["verdict"] for check in project.checks("echo")[1:]] == ["refuted"] * 2 + ["error"] * 4
    assert "'same_as' names 'frist', which is no other erratum" in output
    assert "the nearest known one is 'first::slip'" in output
    assert list(project.verdicts()) == ["echo"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["continual_lerning"], "the nearest known one is 'continual_learning'"),
        (["claim.toml"], "the nearest known one is 'claims.toml'"),
        (["claims.toml::ture"], "the nearest known one is 'true'"),
        (["empty"], "no check was found in empty"),
        (["claims.toml", "-k", "other"], "matches -k 'other'"),
        (["claims.toml", "--timeout", "nan"], "--timeout"),
        (["claims.toml", "--timeout", "0"], "--timeout"),
        (["claims.toml", "--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_is_refused_and_writes_no_report(project, arguments, cause):
    project.claims(true="1 > 0")
    os.mkdir("empty")
    assert cause in project.verify("run", *arguments, code=2)
    assert not Path("reports/report.json").exists()


@pytest.mark.parametrize("out", ["a.py", "a.py/below", "taken"])
def test_an_unwritable_folder_is_refused_before_any_work(project, out):
    project.module("a.py", "open('imported', 'w')")
    os.makedirs("taken/report.md")
    assert f"cannot write to {out}" in project.verify("run", "a.py", "--out", out, code=2)
    assert not Path("imported").exists()


def test_users_text_stays_text(project):
    project.claims(**{"[red]a\x1b[2J\nproved\u202e": "1 > 2"})
    for command, code in (("run", 1), ("show", 1), ("list", 0)):
        output = project.verify(command, "claims.toml", code=code)
        assert r"[red]a\x1b[2J\nproved\u202e" in output
        assert "\nproved" not in output


def test_files_in_the_working_folder_do_not_shadow_libraries(project):
    project.claims(true="x^2 >= 0")
    project.write("pickle.py", "raise SystemExit(9)")
    assert "1 proved" in project.verify("run", "claims.toml")


SEVERAL = """
from verify import Lemma
from imported import lemma as other

def make(title, show, **options):
    Lemma(title, **options).statement("It holds", show)

lemma = Lemma("Lemma 3")
lemma.statement("Squares grow", "x^2 >= x")
lemma = Lemma("Lemma 4", uses="lemma_3")
lemma.statement("Squares", "x^2 >= 0")
make("Lemma 4", "1 > 0", uses="imported")
"""


def test_every_lemma_that_a_module_makes_is_run(project):
    project.module("imported.py")
    project.write("several.py", SEVERAL)
    project.verify("run", "several.py", code=1)
    assert [(lemma["id"], lemma["verdict"], lemma["uses"]) for lemma in project.report()["lemmas"]] == [
        ("several:lemma_3", "refuted", []),
        ("several:lemma_4", "proved", ["several:lemma_3"]),
        ("several:lemma_4-2", "proved", ["imported"]),
    ]
    project.verify("run", "several.py::lemma_4")
    assert project.verdicts() == {"several:lemma_4": "proved"}
    assert "nearest known one is 'several:lemma_3'" in project.verify("list", "several.py::lema_3", code=2)


def test_what_an_undecided_claim_uses_is_found_beside_it_and_run(project):
    project.module("paper/a.py", CONTRADICTORY, uses=["b", "listed"])
    project.module("paper/b.py")
    project.write("paper/claims.toml", '[[claim]]\nid = "listed"\nshow = "1 > 0"\nuses = ["b"]')
    project.verify("run", "paper/a.py", code=3)
    assert project.verdicts() == {"a": "proved", "b": "proved", "listed": "proved"}
    project.verify("run", ".", code=3)
    assert [lemma["uses"] for lemma in project.report()["lemmas"]] == [["paper.b", "listed"], [], ["paper.b"]]


APPLIES = """
from verify import Lemma

lemma = Lemma("User", uses="fact")
lemma.statement("Its use", "log(1 + y^2) <= y^2", hints=[{"use": "fact", "at": {"x": "y^2"}}])
"""


def test_a_proof_applies_a_lemma_beside_it_for_as_long_as_that_is_proved(project):
    project.write("user.py", APPLIES)
    project.write("facts.toml", '[[claim]]\nid = "fact"\ngiven = "x > -1"\nshow = "log(1 + x) <= x"')
    project.verify("run", "user.py")
    assert project.verdicts() == {"user": "proved", "fact": "proved"}
    assert project.checks("user")[0]["applies"] == ["fact/fact"]
    assert "2 proofs" in project.verify("recheck", "reports/report.json")
    assert verify.run(runpy.run_path("user.py")["lemma"]).checks[0].applies == ("fact/fact",)
    project.claims("facts.toml", fact="log(1 + x) <= x")
    project.verify("run", "user.py", "facts.toml", code=1)
    assert "applies" not in project.checks("user")[0]
