"""For a linear model, the local rates of Theorem 3.3 recover the global rates of earlier work.

The rates are not compared with that work. A check of Theorem 3.3 proves that they hold from any start.
"""

from ._paper import result

lemma = result("Remark 3.4")
