"""Prove a step by adding up what is known. That costs less than a call of z3, and needs no trust in it."""

from .proving import LEAN, by_adding

__all__ = ["LEAN", "by_adding"]
