"""Linear classification and continual learning, in float64 or to any number of proved digits.

Data is taken exactly. A call either returns an accurate answer or raises: see docs/learning.md.
"""

from verify.learning import baselines
from verify.learning.continual import Trajectory, regularized_continual, sequential_projections
from verify.learning.decomposition import Decomposition, decompose
from verify.learning.descent import gradient_descent
from verify.learning.errors import ConvergenceError, DataError, InfeasibleError
from verify.learning.flow import gradient_flow
from verify.learning.losses import EXPONENTIAL, LOGISTIC, SQUARED_LOSS, Loss, polynomial_loss, power_loss
from verify.learning.margin import Margin, complement_margin, max_margin
from verify.learning.metrics import Distance, distance, forgetting, risk, risk_gradient
from verify.learning.models import LINEAR, SQUARED, Model, network, relu
from verify.learning.orders import cyclic_order, random_order
from verify.learning.path import LeastRisk, Path, inseparable_minimiser, limit_direction, regularization_path
from verify.learning.switching import periodic_loss, switching_loss
from verify.learning.tracing import formula

__all__ = [
    "EXPONENTIAL",
    "LINEAR",
    "LOGISTIC",
    "SQUARED",
    "SQUARED_LOSS",
    "ConvergenceError",
    "DataError",
    "Decomposition",
    "Distance",
    "InfeasibleError",
    "LeastRisk",
    "Loss",
    "Margin",
    "Model",
    "Path",
    "Trajectory",
    "baselines",
    "complement_margin",
    "cyclic_order",
    "decompose",
    "distance",
    "forgetting",
    "formula",
    "gradient_descent",
    "gradient_flow",
    "inseparable_minimiser",
    "limit_direction",
    "max_margin",
    "network",
    "periodic_loss",
    "polynomial_loss",
    "power_loss",
    "random_order",
    "regularization_path",
    "regularized_continual",
    "relu",
    "risk",
    "risk_gradient",
    "sequential_projections",
    "switching_loss",
]
