"""Methods that serve every theory: logical structure, instances, and the way down to the scalar prover."""
