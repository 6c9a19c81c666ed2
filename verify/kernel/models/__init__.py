"""Evaluate a claim of any theory in a concrete model. `docs/trust.md` gives the forms of the values."""
