"""For every `C_0 > 1`, some convex, 2-smooth loss on the numbers from 1 up equals `exp(-s)` as far as `C_0`
and `1/s` from some `C_1 > C_0` on. Another equals `1/s` as far as `C_0` and `exp(-s)` from some `C_2` on.

Each half is checked in parts: the proof's constants exist, the loss built from any such constants has the
stated ends and slope, and that slope is nondecreasing and 2-Lipschitz. `D` is the proof's C'.
"""

from verify import Exists

from ._setting import result

lemma = result("Lemma B.9", given="C_0 > 1")
lemma.let(
    {
        "f_1(s)": "exp(-C_0) - exp(-C_0)*(s - C_0)",
        "f_2(s)": "1/C_1 - (s - C_1)/C_1^2 + exp(-C_0)/2 - 1/(2*C_1^2)",
        "bend_1(s)": "f_1(s) + (exp(-C_0) - 1/C_1^2)*(s - C)^2/2",
        "l_1(s)": "piecewise((exp(-s), s <= C_0), (f_1(s), s <= C), (bend_1(s), s <= C + 1),"
        " (1/C_1 - (s - C_1)/C_1^2, s <= C_1), 1/s)",
        "slope_1(s)": "piecewise((-exp(-s), s <= C_0), (-exp(-C_0), s <= C),"
        " (-exp(-C_0) + (exp(-C_0) - 1/C_1^2)*(s - C), s <= C + 1), (-1/C_1^2, s <= C_1), -1/s^2)",
        "g_1(s)": "1/C_0 - (s - C_0)/C_0^2",
        "g_2(s)": "exp(-C_2) - exp(-C_2)*(s - C_2) + 1/(2*C_0^2) - exp(-C_2)/2",
        "bend_2(s)": "g_1(s) + (1/C_0^2 - exp(-C_2))*(s - D)^2/2",
        "l_2(s)": "piecewise((1/s, s <= C_0), (g_1(s), s <= D), (bend_2(s), s <= D + 1),"
        " (exp(-C_2) - exp(-C_2)*(s - C_2), s <= C_2), exp(-s))",
        "slope_2(s)": "piecewise((-1/s^2, s <= C_0), (-1/C_0^2, s <= D),"
        " (-1/C_0^2 + (1/C_0^2 - exp(-C_2))*(s - D), s <= D + 1), (-exp(-C_2), s <= C_2), -exp(-s))",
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
    "The first loss has the stated ends, and its slope away from C + 1",
    ["s > C_0 or l_1(s) == exp(-s)", "s < C_1 or l_1(s) == 1/s", "diff(l_1(s), s) == slope_1(s)"],
    given=[ROOM_1[0], "s >= 1", "s != C + 1"],
)
lemma.statement(
    "The first loss has its slope at C + 1 too",
    "diff(l_1(s), s) == slope_1(s)",
    given=[ROOM_1[0], MEET_1, "s == C + 1"],
)
lemma.statement(
    "The first loss is convex and 2-smooth",
    "0 <= slope_1(q) - slope_1(s) <= 2*(q - s)",
    given=[*ROOM_1, "1 <= s <= q"],
)
lemma.statement(
    "The second loss's constants exist",
    [*LARGE_C_2, *ROOM_2, MEET_2],
    let={"r": "C_0^2*exp(-2*C_0 - 2)"},
    form=Exists("C_2, D", "2*C_0 + 2, 2*C_0 - 1/2 - 3*r/(1 - r)"),
)
lemma.statement(
    "The second loss has the stated ends, and its slope away from C' + 1",
    ["s > C_0 or l_2(s) == 1/s", "s < C_2 or l_2(s) == exp(-s)", "diff(l_2(s), s) == slope_2(s)"],
    given=[ROOM_2[0], "s >= 1", "s != D + 1"],
)
lemma.statement(
    "The second loss has its slope at C' + 1 too",
    "diff(l_2(s), s) == slope_2(s)",
    given=[ROOM_2[0], MEET_2, "s == D + 1"],
)
lemma.statement(
    "The second loss is convex and 2-smooth",
    "0 <= slope_2(q) - slope_2(s) <= 2*(q - s)",
    given=[*ROOM_2, "1 <= s <= q"],
    hints=["q < C_2 or 0 <= exp(-C_2) - exp(-q) <= q - C_2", "0 <= exp(-s) - exp(-q) <= q - s"],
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
