"""Damaged claims and reports get a clear error or are read. Nothing else may happen."""

import json
import random

from verify.claims import Claim, ClaimError
from verify.records import Report, ReportError

from . import generator

PIECES = [
    *"()(),,+-*/^<>=!.0129xenu \n\t\0\"'\\|{²⁻ⁿ½≤−∞π√ϵε\u0301\u200b\ud800٣",
    *("**", "oo", "not ", " and ", " or ", '"+"', "1e", "e999999", "_", "()", "(x, x > 0)"),
    *("limit(", "sum(", "diff(", "diff_at(", "piecewise(", "dot(", "norm(", "max(", ", x", ", 0"),
]
JUNK = [None, True, 0, -1, 2, 10**400, 1e999, float("nan"), "", "proved", "\ud800", [], [[]], {}, {"": None}]
CLAIM = {"show": "x > 0", "given": ["n > 0"], "integers": ["n"], "vectors": []}
OUTLINE = [{"depth": 0, "given": [], "show": "x > 0", "reason": "why"}]
CHECK = {
    "id": "c",
    "role": "statement",
    "verdict": "refuted",
    "erratum": True,
    "erratum_kind": "typo",
    "claim": CLAIM,
    "witness": {"x": "0", "u": ["1"]},
    "seconds": 0.5,
    "trusts": ["z3"],
    "proof": [["evident"]],
    "outline": OUTLINE,
    "trial": {"instances": 3},
    "derivations": [{"title": "t", "lines": ["l"]}],
}
FORM = {
    "name": "exists",
    "data": {**CLAIM, "variables": ["x"], "where": ["x < 2"]},
    "obligations": [{"title": "t", "claim": CLAIM, "verdict": "proved"}],
}
FORMED = {"id": "d", "role": "statement", "verdict": "proved", "form": FORM}
LEMMA = {"id": "a", "status": "fail", "verdict": "refuted", "uses": ["b"], "checks": [CHECK, FORMED]}
REPORT = {"format": 1, "seed": 0, "versions": {"z3": "4"}, "lemmas": [LEMMA]}


def test_damaged_claims():
    rng, accepted = random.Random("claims"), 0
    for _ in range(10_000):
        table = rng.choice(generator.known_claims())
        show = table["show"] if rng.random() < 0.7 else ""
        for _ in range(rng.randint(1, 2 if show else 9)):
            place = rng.randint(0, len(show))
            show = show[:place] + rng.choice(["", *PIECES]) + show[place + rng.choice([0, 0, 1, 3]) :]
        try:
            claim = Claim.read(show, (), table["integers"], table["vectors"])
        except ClaimError as error:
            assert str(error).encode()
        else:
            assert Claim.read(**claim.to_json()) == claim, show
            accepted += 1
    assert 300 < accepted < 9000


def places(data):
    for key in range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ():
        yield data, key
        yield from places(data[key])


def test_damaged_reports():
    rng, accepted = random.Random("reports"), 0
    assert Report.from_json(REPORT).exit_code() == 0
    for _ in range(3000):
        data = json.loads(json.dumps(REPORT))
        (parent, key), (other, name) = rng.sample(list(places(data)), 2)
        if rng.random() < 0.2:
            del parent[key]
        else:
            parent[key] = json.loads(json.dumps(rng.choice([*JUNK, other[name], other[name]])))
        try:
            report = Report.from_json(data)
        except ReportError as error:
            assert str(error).startswith("report")
        else:
            assert report.exit_code() in (0, 1, 2, 3)
            assert json.dumps(Report.from_json(report.to_json()).to_json()) == json.dumps(report.to_json())
            accepted += 1
    assert 100 < accepted < 2000
