"""For every `C_0 > 1`, some convex, 2-smooth loss on the numbers from 1 up equals `exp(-z)` as far as `C_0`
and `1/z` from some `C_1 > C_0` on. Another equals `1/z` as far as `C_0` and `exp(-z)` from some `C_2` on.

Each half is checked in parts: the proof's constants exist, the loss built from any such constants has the
stated ends and slope, and that slope is nondecreasing and 2-Lipschitz. `D` is the proof's C'.
"""

from verify import Exists, Lemma

from ._data import cite

lemma = Lemma("Lemma B.9", source=cite("Lemma B.9"), given="C_0 > 1")
lemma.let(
    {
        "f_1(z)": "exp(-C_0) - exp(-C_0)*(z - C_0)",
        "f_2(z)": "1/C_1 - (z - C_1)/C_1^2 + exp(-C_0)/2 - 1/(2*C_1^2)",
        "bend_1(z)": "f_1(z) + (exp(-C_0) - 1/C_1^2)*(z - C)^2/2",
        "l_1(z)": "piecewise((exp(-z), z <= C_0), (f_1(z), z <= C), (bend_1(z), z <= C + 1),"
        " (1/C_1 - (z - C_1)/C_1^2, z <= C_1), 1/z)",
        "slope_1(z)": "piecewise((-exp(-z), z <= C_0), (-exp(-C_0), z <= C),"
        " (-exp(-C_0) + (exp(-C_0) - 1/C_1^2)*(z - C), z <= C + 1), (-1/C_1^2, z <= C_1), -1/z^2)",
        "g_1(z)": "1/C_0 - (z - C_0)/C_0^2",
        "g_2(z)": "exp(-C_2) - exp(-C_2)*(z - C_2) + 1/(2*C_0^2) - exp(-C_2)/2",
        "bend_2(z)": "g_1(z) + (1/C_0^2 - exp(-C_2))*(z - D)^2/2",
        "l_2(z)": "piecewise((1/z, z <= C_0), (g_1(z), z <= D), (bend_2(z), z <= D + 1),"
        " (exp(-C_2) - exp(-C_2)*(z - C_2), z <= C_2), exp(-z))",
        "slope_2(z)": "piecewise((-1/z^2, z <= C_0), (-1/C_0^2, z <= D),"
        " (-1/C_0^2 + (1/C_0^2 - exp(-C_2))*(z - D), z <= D + 1), (-exp(-C_2), z <= C_2), -exp(-z))",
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
    ["z > C_0 or l_1(z) == exp(-z)", "z < C_1 or l_1(z) == 1/z", "diff(l_1(z), z) == slope_1(z)"],
    given=[ROOM_1[0], "z >= 1", "z != C + 1"],
)
lemma.statement(
    "The first loss has its slope at C + 1 too",
    "diff(l_1(z), z) == slope_1(z)",
    given=[ROOM_1[0], MEET_1, "z == C + 1"],
)
lemma.statement(
    "The first loss is convex and 2-smooth",
    "0 <= slope_1(y) - slope_1(x) <= 2*(y - x)",
    given=[*ROOM_1, "1 <= x <= y"],
)
lemma.statement(
    "The second loss's constants exist",
    [*LARGE_C_2, *ROOM_2, MEET_2],
    let={"r": "C_0^2*exp(-2*C_0 - 2)"},
    form=Exists("C_2, D", "2*C_0 + 2, 2*C_0 - 1/2 - 3*r/(1 - r)"),
)
lemma.statement(
    "The second loss has the stated ends, and its slope away from C' + 1",
    ["z > C_0 or l_2(z) == 1/z", "z < C_2 or l_2(z) == exp(-z)", "diff(l_2(z), z) == slope_2(z)"],
    given=[ROOM_2[0], "z >= 1", "z != D + 1"],
)
lemma.statement(
    "The second loss has its slope at C' + 1 too",
    "diff(l_2(z), z) == slope_2(z)",
    given=[ROOM_2[0], MEET_2, "z == D + 1"],
)
lemma.statement(
    "The second loss is convex and 2-smooth",
    "0 <= slope_2(y) - slope_2(x) <= 2*(y - x)",
    given=[*ROOM_2, "1 <= x <= y"],
    hints=["y < C_2 or 0 <= exp(-C_2) - exp(-y) <= y - C_2", "0 <= exp(-x) - exp(-y) <= y - x"],
)

lemma.step("Equation 29 orders the lines at C_0", "f_1(C_0) == exp(-C_0) > f_2(C_0)", given=EQUATION_29)
lemma.step(
    "Equation 29 orders the lines at C_1 - 1",
    "f_1(C_1 - 1) < exp(-C_0) - exp(-C_0)/2 < exp(-C_0)/2 + 1/C_1 + 1/(2*C_1^2) == f_2(C_1 - 1)",
    given=EQUATION_29,
)
lemma.step("The lines cross in between", "C_0 < C < C_1 - 1", given=[*EQUATION_29, MEET_1])
INTEGRAL = "The integral is the change of an antiderivative."
lemma.step(
    "Equation 31",
    ["diff(f_1(z), z) == -exp(-C_0)", "f_1(C) - f_1(C_0) == -exp(-C_0)*(C - C_0)"],
    reading=INTEGRAL,
)
lemma.step(
    "Equation 32",
    [
        "diff(bend_1(z), z) == -exp(-C_0) + (exp(-C_0) - 1/C_1^2)*(z - C)",
        "bend_1(C + 1) - bend_1(C) == -exp(-C_0)/2 - 1/(2*C_1^2)",
    ],
    given="C_1 > C_0",
    reading=INTEGRAL,
)
lemma.step(
    "Equation 33",
    ["diff(f_2(z), z) == -1/C_1^2", "f_2(C_1) - f_2(C + 1) == -(C_1 - C - 1)/C_1^2"],
    given="C_1 > C_0",
    reading=INTEGRAL,
)
lemma.step(
    "Equations 31 to 34 give equation 30",
    "-exp(-C_0)*(C - C_0) - exp(-C_0)/2 - 1/(2*C_1^2) - (C_1 - C - 1)/C_1^2 == 1/C_1 - exp(-C_0)",
    given=MEET_1,
)
lemma.step(
    "The second pair of lines changes order",
    ["g_1(C_0) > g_2(C_0)", "g_1(C_2 - 1) < g_2(C_2 - 1)"],
    given=LARGE_C_2,
)
lemma.step("The second pair crosses in between", "C_0 < D < C_2 - 1", given=[*LARGE_C_2, MEET_2])
lemma.step(
    "The second integral",
    "g_1(D) - g_1(C_0) + bend_2(D + 1) - bend_2(D) + g_2(C_2) - g_2(D + 1) == exp(-C_2) - 1/C_0",
    given=MEET_2,
    reading=INTEGRAL,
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
    reading="C is the crossing point of the first pair of lines, and D = C' that of the second.",
)
lemma.correction(
    "With C' in both places, the pieces meet",
    ["middle(D) == -1/C_0^2", "middle(D + 1) == -exp(-C_2)"],
    let={"middle(z)": "-1/C_0^2 + (1/C_0^2 - exp(-C_2))*(z - D)"},
    repairs=literal,
)
