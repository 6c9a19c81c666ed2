"""Prove, refute or test the lemmas of a machine-learning theory paper."""
