"""Every way to make a theorem."""

from .analysis import by_definition, differentiate, enclose, monotone, take_limit
from .arithmetic import combine, evaluate, evident, identity, polynomial, raise_sides, rewrite, take_logs
from .assumptions import assume_finite
from .base import Rule
from .convergence import of_limits, same_limit, sequence_limit, squeeze
from .coordinates import coordinates
from .dependence import determined, independence
from .discrete import branches, induction, last_term, pull_out, write_out
from .estimates import estimate
from .extended import infinities, supremum
from .integrals import antiderivative, by_steps, change_variable, compact, linear, quadrature, split_range
from .logic import (
    absurd,
    assumption,
    cases,
    cut,
    define,
    domain,
    either,
    keep,
    replace,
    restate,
    split,
    tidy,
    unfold,
)
from .long_sums import split_sum, tabulate, telescope
from .means import at_some_outcome, average, integrand, mean_square
from .quantifiers import exhibit, instantiate, introduce, obtain
from .simplex import subdivide
from .sums import termwise
from .theorems import apply, generalise, specialise

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (
        *(assumption, cut, cases, either, split, restate, absurd, replace, define, tidy, unfold, domain),
        *(introduce, instantiate, exhibit, obtain, apply, specialise, generalise),
        *(evaluate, identity, evident, rewrite, take_logs, raise_sides, polynomial, subdivide),
        *(monotone, enclose, differentiate, by_definition, take_limit),
        *(keep, combine, estimate, telescope, split_sum, tabulate),
        *(linear, compact, antiderivative, split_range, change_variable, by_steps, infinities, supremum),
        *(quadrature, sequence_limit, of_limits, squeeze, same_limit),
        *(induction, last_term, write_out, pull_out, termwise, branches),
        coordinates,
        *(average, mean_square, at_some_outcome, integrand, determined, independence, assume_finite),
    )
}
