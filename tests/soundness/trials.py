"""Ways to put one random claim, module or step to the product. Each says what happened, or raises Fault."""

import json
import random
import time
from importlib import import_module
from unittest.mock import patch

from verify.claims import Claim, ClaimError
from verify.kernel import Rejected, refute, replay
from verify.kernel.recheck import recheck
from verify.kernel.rules import RULES
from verify.kernel.witness import witness_from_json
from verify.lemmas import checking
from verify.lemmas.deciding import Effort
from verify.lemmas.errors import LemmaError
from verify.search.counterexamples import find_counterexample
from verify.search.counterexamples.sampling import Sample

from . import drafts, generator, modules, mutants, offers, steps, theories
from .checks import Fault, attempt, check_record, check_theorem, check_witness, counterexample, read, searched
from .evaluator import judging

decide = import_module("verify.search.decide").decide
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


def decided(rng, seconds):
    """The whole search. A proof is then offered, whole and corrupted, for claims a hair away."""
    table = generator.random_claim(rng)
    decision = searched(decide, read(table), seconds=seconds)
    if not decision:
        return ["undecided"]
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


def _false_claim(rng):
    while True:
        table = generator.random_claim(rng)
        if counterexample(rng, table, 12) is not None or find_counterexample(read(table), 0, 0):
            return table


def prove_blindly(claim, seconds):
    """The proof search with no counterexample search, and no sample that could warn it off a false goal."""
    with patch.object(Sample, "violates", return_value=False):
        return attempt(claim, seconds)


def blind(rng, seconds):
    table = _false_claim(rng)
    if theorem := prove_blindly(read(table), seconds):
        raise Fault(f"a false claim is proved by {theorem.to_json()}: {table}")
    return ["false claim not proved"]


def settled(rng, module, seconds):
    """From the module's source to its record, which must pass `recheck` and the evaluator."""
    scope, earlier = {}, {}
    exec(module.source, scope)
    for check in scope["lemma"].checks.values():
        premises = tuple(("", result) for result in earlier.values())
        try:
            earlier[check.id] = searched(checking.run, check, Effort(0, time.monotonic() + seconds, premises))
        except LemmaError:
            return "refused"
        if not earlier[check.id]:
            return "undecided"
    *others, record = (json.loads(json.dumps(result.to_json())) for result in earlier.values())
    outcome = check_record(rng, module, record)
    if record["verdict"] in ("proved", "refuted"):
        try:
            recheck(record, dict(zip(record.get("applies", ()), others, strict=False)))
        except Rejected as error:
            raise Fault(f"the record does not pass recheck ({error}):\n{module.source}") from None
    return outcome


def _by_theory(rng, module, seconds):
    return [settled(rng, module, seconds), *(f"about {name}" for name in theories.of(module.table))]


def module(rng, seconds):
    return _by_theory(rng, modules.random_module(rng), seconds)


def mutant(rng, seconds):
    """A fact or a known claim with one slip, as a module."""
    table = mutants.mutated(rng, rng.choice(mutants.originals())[1])
    return _by_theory(rng, drafts.written(rng, table), seconds)


def unwarned(rng, seconds):
    """The proof search alone, on a claim beyond numbers that is false on a model."""
    while True:
        table = theories.random_claim(rng)
        try:
            claim = Claim.read(**table)
        except ClaimError:
            return ["refused"]
        if model := judging.counterexample(rng, table, 3):
            break
    if theorem := prove_blindly(claim, seconds / 2):
        raise Fault(f"proved by {theorem.to_json()}, but false at {model}: {table}")
    return ["false claim not proved"]


def offered(rng, seconds):
    """One formula of a random claim, or its negation, with a random witness for the kernel to judge."""
    table = theories.random_claim(rng)
    show = rng.choice([table["show"], table["show"], *table["given"]])
    table = theories.declared({"given": [], "show": rng.choice([show, f"not ({show})"])})
    try:
        witness = offers.random_witness(rng, claim := Claim.read(**table))
        refute(claim, witness_from_json(witness), lambda obligation: attempt(obligation, seconds / 4))
    except (ClaimError, Rejected):
        return ["witness rejected"]
    formula, is_whole = judging.objection(table, witness)
    if formula:
        raise Fault(f"refuted at {witness}: {table}")
    return ["witness confirmed" if is_whole else "witness confirmed, beyond the evaluator"]


#: The evaluator is slow on these rules' goals.
_SHARES = [0.3 if name in ("supremum", "linear", "unfold", "exhibit") else 1 for name in RULES]


def tampered(rng, seconds, rule=None, variety=None):
    """A sound step with a slip or two."""
    step = steps.sound_step(rng, rule or rng.choices(list(RULES), _SHARES)[0], variety)
    for _ in range(rng.choice([1, 1, 2])):
        step = steps.tampered(rng, *step)
    return [steps.judged(rng, *step, seconds)]


def stepped(rng, seconds):
    """On a random claim, rules with random arguments until one applies, and again on a subgoal."""
    table = (theories if rng.random() < 0.8 else generator).random_claim(rng)
    try:
        goal = Claim.read(**table)
    except ClaimError:
        return ["refused"]
    step = None
    for _ in range(rng.randint(1, 3)):
        for rule in rng.sample(list(RULES.values()), len(RULES)):
            args = tuple(steps.argument(rng, kind, goal) for kind in rule.parameters.values())
            subgoals = steps.subgoals_of(goal, rule.name, args)
            if subgoals not in (None, (goal,)) and (rule.name not in _ALWAYS or rng.random() < 0.1):
                step, goal = (goal, rule.name, args), rng.choice(subgoals or [goal])
                break
    return [steps.judged(rng, *step, seconds) if step else "step rejected"]


#: They apply to nearly any goal, and would crowd the others out.
_ALWAYS = {"cut", "cases", "absurd", "keep", "restate", "replace", "define", "specialise", "generalise"}
_ALWAYS |= {"integrand", "at_some_outcome", "average", "mean_square"}
#: Each with its share of a long run.
TRIALS = {
    decided: 7,
    blind: 0.5,
    module: 24,
    mutant: 2.5,
    unwarned: 2,
    offered: 20,
    tampered: 26,
    stepped: 18,
}


def kind_of(seed):
    return random.Random(seed).choices(list(TRIALS), list(TRIALS.values()))[0]


def run(trial, seed, seconds, **options):
    """One trial, which its kind and seed fix up to the time limit."""
    return trial(random.Random(f"{trial.__name__} {seed}"), seconds, **options)
