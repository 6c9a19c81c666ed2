"""Integrals, series, limits of sequences, suprema and special functions."""
