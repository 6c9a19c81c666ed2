"""For every `C_0 > 1`, some convex, 2-smooth loss on the numbers from 1 up equals `exp(-s)` as far as `C_0`
and `1/s` from some `C_1 > C_0` on. Another equals `1/s` as far as `C_0` and `exp(-s)` from some `C_2` on.

Each half is checked in parts: the proof's constants exist, the loss built from any such constants has the
stated ends and a slope, and that slope is nondecreasing and 2-Lipschitz. `D` is the proof's C'.
"""

from itertools import combinations

from verify import Case, Exists, Have, Use

from ._setting import result

lemma = result("Lemma B.9", given="C_0 > 1")
lemma.let(
    {
        "f_1(s)": "exp(-C_0) - exp(-C_0)*(s - C_0)",
        "f_2(s)": "1/C_1 - (s - C_1)/C_1^2 + exp(-C_0)/2 - 1/(2*C_1^2)",
        "bend_1(s)": "f_1(s) + (exp(-C_0) - 1/C_1^2)*(s - C)^2/2",
        "l_1(s)": "piecewise((exp(-s), s <= C_0), (f_1(s), s <= C), (bend_1(s), s <= C + 1),"
        " (1/C_1 - (s - C_1)/C_1^2, s <= C_1), 1/s)",
        "g_1(s)": "1/C_0 - (s - C_0)/C_0^2",
        "g_2(s)": "exp(-C_2) - exp(-C_2)*(s - C_2) + 1/(2*C_0^2) - exp(-C_2)/2",
        "bend_2(s)": "g_1(s) + (1/C_0^2 - exp(-C_2))*(s - D)^2/2",
        "l_2(s)": "piecewise((1/s, s <= C_0), (g_1(s), s <= D), (bend_2(s), s <= D + 1),"
        " (exp(-C_2) - exp(-C_2)*(s - C_2), s <= C_2), exp(-s))",
    }
)
EQUATION_29 = ["1/C_1 + (C_1 - C_0)/C_1^2 + exp(-C_0)/2 - 1/(2*C_1^2) < exp(-C_0)", "C_1 > C_0 + 3/2"]
LARGE_C_2 = ["1/C_0 > g_2(C_0)", "C_2 > 2*C_0 + 1"]
ROOM_1, MEET_1 = ["C_0 < C < C_1 - 1", "1/C_1^2 < exp(-C_0)"], "f_1(C) == f_2(C)"
ROOM_2, MEET_2 = ["C_0 < D < C_2 - 1", "exp(-C_2) < 1/C_0^2"], "g_1(D) == g_2(D)"

lemma.statement(
    "The first loss's constants exist",
    [*EQUATION_29, *ROOM_1, MEET_1],
    form=Exists("C_1, C", "4*exp(C_0), C_0 + (C_0 + 1/2)/(16*exp(C_0) - 1)"),
)
lemma.statement(
    "The second loss's constants exist",
    [*LARGE_C_2, *ROOM_2, MEET_2],
    let={"r": "C_0^2*exp(-2*C_0 - 2)"},
    form=Exists("C_2, D", "2*C_0 + 2, 2*C_0 - 1/2 - 3*r/(1 - r)"),
)

#: Minus the slope of each curve.
PULLS = {"exp(-s)": "exp(-s)", "1/s": "1/s^2"}
slowly = {
    curve: lemma.step(
        f"The slope of {curve} rises slowly",
        "0 <= pull(s) - pull(q) <= 2*(q - s)",
        given="1 <= s <= q",
        let={"pull(s)": pull},
    )
    for curve, pull in PULLS.items()
}
stretches = lemma.step(
    "A slope changes on three separate stretches",
    "0 <= ramp(q) - ramp(s) <= q - s - (min(q, C_0) - min(s, C_0)) - (max(q, C_1) - max(s, C_1))",
    given=["s <= q", ROOM_1[0]],
    let={"ramp(s)": "max(s - C, 0) - max(s - C - 1, 0)"},
)
for name, loss, head, tail, bend, end, room, meet in [
    ("first", "l_1(s)", "exp(-s)", "1/s", "C", "C_1", ROOM_1, MEET_1),
    ("second", "l_2(s)", "1/s", "exp(-s)", "D", "C_2", ROOM_2, MEET_2),
]:
    parts = {
        "head(s)": PULLS[head],
        "tail(s)": PULLS[tail],
        "rise": f"head(C_0) - tail({end})",
        "ramp(s)": f"max(s - {bend}, 0) - max(s - {bend} - 1, 0)",
        "loss_slope(s)": f"rise*ramp(s) - head(min(s, C_0)) - tail(max(s, {end})) + tail({end})",
    }
    joints, has_slope = ["C_0", bend, f"{bend} + 1", end], f"diff({loss}, s) == loss_slope(s)"
    ordered = [f"{a} < {b}" for a, b in combinations(joints, 2)]
    pieces = [
        Case(f"s <= {joint}", [f"s < {later}" for later in joints[n + 1 :]]) for n, joint in enumerate(joints)
    ]
    lemma.statement(
        f"The {name} loss has the stated ends",
        [f"s > C_0 or {loss} == {head}", f"s < {end} or {loss} == {tail}"],
        given=[room[0], "s >= 1"],
        proof=[
            Have(f"s > C_0 or {loss} == {head}", Case("s > C_0")),
            [Case(f"s < {end}"), [f"s > {joint}" for joint in joints[:3]]],
        ],
    )
    lemma.statement(
        f"The {name} loss has its slope away from {bend} + 1",
        has_slope,
        given=[room[0], "s >= 1", f"s != {bend} + 1"],
        let=parts,
        proof=[ordered, pieces],
    )
    lemma.statement(
        f"The {name} loss has its slope at {bend} + 1 too",
        has_slope,
        given=[room[0], meet, f"s == {bend} + 1"],
        let=parts,
        proof=ordered,
    )
    lemma.statement(
        f"The {name} loss is convex and 2-smooth",
        "0 <= loss_slope(q) - loss_slope(s) <= 2*(q - s)",
        given=[*room, "1 <= s <= q"],
        let=parts,
        proof=[
            ["q >= 1", "0 < rise <= 1", Use(stretches, C=bend, C_1=end)],
            "0 <= rise*(ramp(q) - ramp(s)) <= ramp(q) - ramp(s)",
            Use(slowly[head], s="min(s, C_0)", q="min(q, C_0)"),
            Use(slowly[tail], s=f"max(s, {end})", q=f"max(q, {end})"),
        ],
    )

literal = lemma.step(
    "The pieces of the second slope meet at C'",
    "-1/C_0^2 + (1/C_0^2 - exp(-C_2))*(D - C) == -1/C_0^2",
    given=[*EQUATION_29, MEET_1, *LARGE_C_2, MEET_2],
    witness={
        "C_0": 2,
        "C_1": 30,
        "C_2": 6,
        "C": "(4500 - 119*exp(2))/(1800 - 2*exp(2))",
        "D": "(7*exp(6) - 52)/(2*exp(6) - 8)",
    },
    erratum="The formula for the second loss's slope has C for C' twice. Taken literally, the slope jumps.",
    kind="typo",
    severity="harmless",
)
lemma.correction(
    "With C' in both places, the pieces meet",
    ["middle(D) == -1/C_0^2", "middle(D + 1) == -exp(-C_2)"],
    let={"middle(s)": "-1/C_0^2 + (1/C_0^2 - exp(-C_2))*(s - D)"},
    repairs=literal,
)
