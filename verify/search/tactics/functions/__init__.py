"""Methods for functions that are known by their properties or by a formula, and for convex sets."""
