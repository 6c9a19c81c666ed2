"""Read as regression problems, the two tasks of Theorem 3.2 have a common solution. Yet for every `t >= 0`
the iterate of Algorithm 2 is at least 2 from all such solutions, and has a squared error of at least 3 on
some task.
"""

from ._construction import EPSILON
from ._paper import result
from ._regression import state_forgetting

lemma = result("Lemma 4.2", uses=["lemma_d_2"], given=EPSILON)
lemma.typo("It calls the tasks jointly separable, for jointly realizable.")
state_forgetting(lemma)
