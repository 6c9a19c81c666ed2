"""Read as regression problems, the two tasks of Theorem 3.2 have a common solution. Yet for every `t >= 0`
the iterate of Algorithm 2 is at least 2 from all such solutions, and has a squared error of at least 3 on
some task.
"""

from verify import Use

from ._construction import COEFFICIENTS, EPSILON, SIGN_OF_Y, define_run
from ._paper import result
from ._regression import state_forgetting
from .lemma_d_2 import distance, forgetting

lemma = result(
    "Lemma 4.2", uses=["lemma_d_2", "theorem_3_2"], unaffected_by=SIGN_OF_Y, given=EPSILON, integers="s, t"
)
lemma.typo("It calls the tasks jointly separable, for jointly realizable.")
define_run(lemma, "==")
lemma.let(COEFFICIENTS)
state_forgetting(lemma, Use(distance), Use(forgetting))
