"""Tactics that simplify a messy inequality as an author would, one true estimate at a time.

Floats say which estimates leave the claim true. `search.estimator` runs these tactics.
"""
