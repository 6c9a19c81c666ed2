"""Ways to put one random claim to the product. Each returns what happened, or raises Fault."""

import json
import random
import time
from contextlib import suppress
from importlib import import_module
from typing import get_args, get_origin
from unittest.mock import patch

from verify import library
from verify.claims import Claim, parse
from verify.claims.expr import INFINITY
from verify.kernel import Rejected, Step, refute, replay
from verify.kernel.rules import RULES
from verify.kernel.witness import witness_from_json, witness_to_json
from verify.search.counterexamples import find_counterexample
from verify.search.counterexamples.sampling import Sample
from verify.search.prover import OutOfTime, Prover

from . import generator
from .oracle import Oracle, Unsure, certainly_fails, look

decide = import_module("verify.search.decide").decide
_FACTS = [fact.id for fact in library.facts().values() if fact.theory == "elementary"]
_JUNK = [
    None,
    True,
    -1,
    0,
    2,
    10**30,
    0.5,
    "",
    "x",
    "oo",
    "1/0",
    "x > 0",
    "(",
    [],
    [[]],
    {},
    ["x"],
    "evaluate",
]


class Fault(AssertionError):
    """The product gave a wrong answer."""


def read(table):
    return Claim.read(table["show"], table["given"], table["integers"], table["vectors"])


def counterexample(rng, table, count=40):
    return next((p for p in generator.points(rng, table, count) if certainly_fails(table, p)), None)


def check_theorem(rng, table, theorem):
    """No counterexample by the oracle, and the proof replays from JSON against the stored claim."""
    if (point := counterexample(rng, table)) is not None:
        raise Fault(f"proved, but false at {point}: {table}")
    claim, proof = json.loads(json.dumps([theorem.claim.to_json(), theorem.to_json()]))
    try:
        replay(Claim.read(**claim), proof)
    except Rejected as error:
        raise Fault(f"the proof does not replay ({error}): {table}") from None


def check_witness(table, found):
    """Whether the oracle confirms the witness. It is a fault if the oracle contradicts it."""
    stored = json.loads(json.dumps(witness_to_json(found.witness)))
    refute(read(table), witness_from_json(stored))
    for digits in (40, 150, 1000):
        with suppress(Unsure):
            value = Oracle(digits * 12).evaluate
            point = {k: list(map(value, x)) if isinstance(x, list) else value(x) for k, x in stored.items()}
            outcome, tied = look(table, point, digits)
            if outcome == "fails":
                return True
            if digits > 40 and not tied:
                raise Fault(f"refuted at {stored}, where the oracle says '{outcome}': {table}")
    return False


def decided(rng, seconds):
    """The whole search. A proof is then offered, whole and corrupted, for claims a hair away."""
    table = generator.random_claim(rng)
    decision = decide(read(table), seconds=seconds)
    if decision.counterexample:
        return ["refuted" if check_witness(table, decision.counterexample) else "refuted, beyond the oracle"]
    if not decision.theorem:
        return ["undecided"]
    check_theorem(rng, table, decision.theorem)
    proof = decision.theorem.to_json()
    return [
        "proved",
        *(_forged(rng, generator.mutated(rng, table), p) for p in (proof, corrupted(rng, proof))),
    ]


def _forged(rng, table, proof):
    try:
        # A forgery can be a hard problem, and a stored proof's full budget lasts half a minute.
        with patch.dict(RULES["polynomial"].function.__kwdefaults__, budget=500_000):
            theorem = replay(read(table), proof)
    except Rejected:
        return "forged proof rejected"
    check_theorem(rng, table, theorem)
    if found := find_counterexample(theorem.claim, 0, 0):
        raise Fault(f"{proof} is accepted, and so is the witness {found.witness}: {table}")
    return "forged proof still right"


def corrupted(rng, proof):
    """A stored proof with one step dropped, repeated, moved or renamed, or one argument changed."""
    steps = json.loads(json.dumps(proof))
    index, step = rng.choice(list(enumerate(steps)))
    place = rng.randrange(len(step))
    match rng.randrange(6):
        case 0:
            del steps[index]
        case 1:
            steps.insert(rng.randrange(len(steps) + 1), step)
        case 2:
            steps.insert(rng.randrange(len(steps)), steps.pop(index))
        case 3:
            step[0] = rng.choice(list(RULES))
        case 4:
            step[place] = rng.choice(_JUNK)
        case _:
            old = step[place]
            step[place] = old.replace(*rng.sample("012+-<>", 2)) if isinstance(old, str) else not old
    return steps


def _attempt(claim, seconds):
    prover = Prover(time.monotonic() + seconds)
    with suppress(OutOfTime):
        return prover.attempt(claim, 0) or prover.attempt(claim, 1)


def _false_claim(rng):
    while True:
        table = generator.random_claim(rng)
        if counterexample(rng, table, 12) is not None or find_counterexample(read(table), 0, 0):
            return table


def prove_blindly(claim, seconds):
    """The proof search with no counterexample search, and no sample that could warn it off a false goal."""
    with patch.object(Sample, "violates", return_value=False):
        return _attempt(claim, seconds)


def blind(rng, seconds):
    table = _false_claim(rng)
    if theorem := prove_blindly(read(table), seconds):
        raise Fault(f"a false claim is proved by {theorem.to_json()}: {table}")
    return ["false claim not proved"]


def stepped(rng, seconds):
    """Each rule, with random arguments, on a false goal: some subgoal must be beyond proof."""
    table = _false_claim(rng)
    goal, outcomes = read(table), []
    tries = [rule for rule in RULES.values() for _ in range(1 + len(rule.parameters) // 2)]
    for rule in tries:
        name = rule.name
        args = [_argument(rng, kind, goal) for kind in rule.parameters.values()]
        step = _step(goal, name, args)
        proofs = (_attempt(subgoal, seconds / 4) for subgoal in step.subgoals) if step else [None]
        if step and not any(find_counterexample(s, 0, 0) for s in step.subgoals) and all(proofs):
            raise Fault(f"{name}{args} leads from true subgoals to a false goal: {table}")
        outcomes.append("random step leaves a subgoal unproved" if step else "random step rejected")
    return outcomes


def _step(goal, name, args):
    limited = "budget" in (RULES[name].function.__kwdefaults__ or {})
    budget = {"budget": 300 if name == "enclose" else 20_000} if limited else {}
    try:
        return Step(goal, name, *args, **budget)
    except Rejected:
        return None


def _argument(rng, kind, goal):
    details = get_args(kind)
    if get_origin(kind) is tuple:
        kinds = details[:1] * rng.randrange(3) if details[-1] is ... else details
        return tuple(_argument(rng, entry, goal) for entry in kinds)
    if not details:
        return rng.choice({bool: [True, False], int: [-1, 0, 1, 2, 3], str: _FACTS}[kind])
    names = [v.value for v in goal.variables if v.op != "vec"] or ["x"]
    integers = [v.value for v in goal.variables if v.op == "int"]
    own = [node for formula in goal.formulas for node in formula.walk()]
    binders = [node for node in own if node.op in ("diff", "limit", "sum", "piecewise")]
    texts = ["0", "1", "z", generator.term(rng, names, 1), f"{rng.choice(names)} {rng.choice('<>')} 0"]
    others = [INFINITY, -INFINITY, *(parse(text, integers=integers) for text in texts)]
    fitting = [[node for node in pool if details[1](node)] for pool in (binders, own, others)]
    return rng.choice(rng.choice([pool for pool in fitting if pool] or [others]))


TRIALS = {trial.__name__: trial for trial in (decided, blind, stepped)}


def run(name, seed, seconds):
    """One trial, which its name and seed fix up to the time limit."""
    return TRIALS[name](random.Random(f"{name} {seed}"), seconds)
