"""Matrices and coordinates, in every dimension."""
