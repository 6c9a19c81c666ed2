"""Finite sums, products and extremes of any length."""
