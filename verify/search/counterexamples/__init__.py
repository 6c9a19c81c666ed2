"""Look for points at which a claim fails."""
