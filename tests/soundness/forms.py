"""Seeded random lemma modules with a form or a written proof."""

from .drafts import FILLERS, written
from .theories import filled, words


def _domain(rng):
    return rng.sample(["x > 0", "x >= 0", "0 < x < 1", "y > 0", "x < y", "x <= 0"], rng.randint(0, 2))


def minimiser(rng):
    objective, feasible, show, *rivals = filled(rng, "$o; $c; p $R $r; $r; $s; $g", FILLERS).split("; ")
    rivals = [rival.replace("t)", "1)").replace("sqr1)", "sqrt") for rival in rivals]
    table = {"given": _domain(rng), "show": show}
    form = f"form=Minimiser('p', {objective!r}, subject_to={feasible!r}, competitors={rivals})"
    there = f"put({objective}, p, p_)"
    least = f"forall({objective} <= {there}, p_, put({feasible}, p, p_) and defined({there}))"
    guesses = [f"p == {value}" for value in ("x", "x", "0", "1", "y", "-x/2", "-1")]
    meaning = {"given": [*table["given"], feasible, least], "guesses": guesses}
    return written(rng, table, options=form, meaning=meaning)


def iterates(rng):
    start, show, invariant = filled(rng, "$r; p $R $s; p $R $r", FILLERS).split("; ")
    moves, steps = [], []
    for _ in range(rng.randint(1, 2)):
        move, is_fed = filled(rng, "$g", FILLERS), rng.random() < 0.25
        moves.append(f"AnyPoint('q', '0 <= q <= 1', to='{move} + q')" if is_fed else repr(move))
        after = f"put(put({move}, p, p_[k_]), t, k_)"
        steps.append(f"{after} <= p_[k_ + 1] <= {after} + 1" if is_fed else f"p_[k_ + 1] == {after}")
    since, table = rng.choice([0, 0, 1]), {"given": _domain(rng), "show": show}
    idea = rng.choice(["", "", f", invariant={invariant!r}"])
    form = f"form=Iterates('p', start={start!r}, moves=[{', '.join(moves)}], time='t', since={since}{idea})"
    either = " or ".join(f"(defined({step}) and implies(defined({step}), {step}))" for step in steps)
    run = [f"t >= {since}", f"p_[0] == {start}", f"forall({either}, k_, 0, t - 1)"]
    guesses = [f"0 <= t <= 4 and {run[1]} and forall({' or '.join(steps)}, k_, 0, t - 1)"]
    meaning = {"given": table["given"] + run, "show": f"put({show}, p, p_[t])", "integers": ["t"]}
    return written(rng, table, options=form, meaning=meaning | {"guesses": guesses}, aliases={"p": "p_"})


def existence(rng):
    """Each statement that some C exists comes with one, free of quantifiers, that says the same."""
    cases = [
        "$r <= C <= $s; ; ; $r <= $s",
        "$r < C < $s; ; ; $r < $s",
        "C*$r == $s; ; ; $r != 0 or $s == 0",
        "C**2 == $r; ; ; $r >= 0",
        "$r*q <= C; q; q >= 0; $r <= 0",
        "$r*q <= C; q; 0 <= q <= 1; $r == $r",
        "C == $r*q; q; 0 <= q <= y; implies(y >= 0, $r*y == 0)",
    ]
    witnesses = ["$r", "$s", "($r + $s)/2", "$s/$r", "sqrt($r)", "abs($r)", "0", "$r*q"]
    show, every, where, same, witness = filled(
        rng, f"{rng.choice(cases)}; {rng.choice(witnesses)}", FILLERS
    ).split("; ")
    form = f"form=Exists('C', {witness!r}, every={every!r}, where={[where] * bool(where)})"
    return written(rng, {"given": _domain(rng), "show": show}, options=form, meaning={"show": same})


def constants(rng):
    fillers = {"ab": "x; x**2; 1; sqrt(x); (x + 1); (1/x); x*y", "v": "C + 1; 1/(C + 1); C; 1; C**2 + 1; -C"}
    show, value = filled(rng, "$a <= C*$b; $v", fillers).split("; ")
    table = {"given": [rng.choice(["x > 0", "x >= 1", "0 < x <= 1", "1 <= x <= 2"])], "show": show}
    values = {name: value for name in "xy" if name in ("x", *words(show))}
    form = f"form=Constants('C', subject_to='C > 0', example=1, counterexample={values})"
    if rng.random() < 0.5:
        return written(rng, table | {"constants": ["C"]})
    return written(rng, table, options=form, meaning={"constants": ["C"]})


def stepwise(rng):
    """A written proof, whose names may be taken already, for a claim that is seldom true."""
    cases = [
        ("forall(a[k] $R $r, k, 0, n)", "forall(a[k] $R $s, k, 0, n)", "Fix('$i'), At(H, '$i')"),
        (
            "forall(a[k + 1] $R a[k], k, 0, n)",
            "forall(a[k] $R a[0], k, 0, n + $d)",
            "Induction('$i'), At(H, '$i')",
        ),
        ("exists(a[k] $R $r, k, 0, n)", "a[m] $R $r", "H, Obtain('$i')"),
        ("exists(a[k] $R $r, k, 0, n)", "exists(a[k] $R $s, k, 0, n + $d)", "H, Obtain('$i'), Take('$i')"),
        ("x > 0", "forall(q*x $R $r, q, q > 0)", "Fix('$z'), Let('$z', '$r')"),
        ("forall(q $R $r, q, q > y)", "$s $R $r", "Case('$s > y', At(H, '$s')), Have('$s $R $r')"),
    ]
    fillers = FILLERS | {"i": "k; k; j; m; n", "z": "q; x; y", "d": "0; 1; 2"}
    given, show, proof = filled(rng, " ;; ".join(rng.choice(cases)), fillers).split(" ;; ")
    table = {"given": [given], "show": show, "integers": ["k", "j", "m", "n"]}
    return written(rng, table, f"H = {given!r}", options=f"proof=[{proof}]")
