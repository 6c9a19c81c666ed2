"""Checks of "Convergence of Continual Learning in Homogeneous Deep Networks"."""
