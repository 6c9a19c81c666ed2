"""The order of checks, seen through an executor that answers from a table."""

import random
from dataclasses import replace

import pytest

from verify.records import CheckResult, LemmaResult
from verify.running.discovery.entries import Entry
from verify.running.discovery.sources import Source
from verify.running.schedule import Schedule
from verify.running.workers.jobs import Outcome


def entry(name, roles, uses=(), **options):
    checks = tuple(CheckResult(check, role, "undecided") for check, role in roles.items())
    return Entry(Source(name), LemmaResult(name, uses=uses, checks=checks), **options)


class Table:
    """A check whose id begins with "hard" is undecided in a brief try. Jobs finish in a random order."""

    def __init__(self, seed):
        self.random, self.calls = random.Random(seed), {}

    def map(self, jobs):
        answered = set()
        while left := sorted(set(range(len(jobs))) - answered):
            answered.add(index := self.random.choice(left))
            lemma, name, premises = jobs[index]
            given = premises and [f"{owner}/{check.id}" for owner, check in premises]
            self.calls.setdefault(f"{lemma.id}/{name}", []).append(given)
            [check] = (check for check in lemma.checks if check.id == name)
            verdict = {"false": "refuted", "test": "tested", "open": "undecided"}.get(name, "proved")
            if name.startswith("hard") and premises is None:
                verdict = "undecided"
            applies = tuple(given or ()) if name == "hard-applies" else ()
            yield index, Outcome(replace(check, verdict=verdict, applies=applies, seconds=1.0))


def run(entries, seed=0):
    table = Table(seed)
    schedule = Schedule(entries, table, lambda entry, name, premises: (entry.lemma, name, premises))
    schedule.run()
    return table.calls, {lemma.id: lemma for lemma in schedule.lemmas()}


@pytest.mark.parametrize("seed", range(5))
def test_a_claim_gets_what_passed_before_it_and_only_if_a_brief_try_is_not_enough(seed):
    base = {
        "one": "step",
        "hard": "statement",
        "false": "statement",
        "test": "statement",
        "fix": "correction",
    }
    user = {"easy": "step", "false": "step", "test": "evidence", "hard": "statement", "later": "step"}
    tests = frozenset({"test"})
    calls, lemmas = run([entry("b", user, ("a",), tests=tests), entry("a", base, tests=tests)], seed)
    assert calls["b/hard"] == [None, ["a/hard", "a/test", "a/fix", "/easy"]]
    assert calls["a/hard"] == [None, ["/one"]]
    assert (calls["b/easy"], calls["b/test"], calls["a/one"]) == ([None], [()], [()])
    assert lemmas["b"].checks[3].seconds == 2


@pytest.mark.parametrize(
    ("check", "is_run", "is_reported"),
    [("easy", False, False), ("hard", True, False), ("hard-applies", True, True), ("open", True, True)],
)
def test_a_lemma_that_was_not_asked_for_is_run_and_reported_only_as_needed(check, is_run, is_reported):
    used = entry("a", {"one": "statement", "two": "step"}, wanted=False)
    calls, lemmas = run([entry("b", {check: "statement"}, ("a",)), used])
    assert ("a/one" in calls, "a" in lemmas, "a/two" in calls) == (is_run, is_reported, is_reported)
