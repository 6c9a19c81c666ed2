"""Complete checks of two papers, one module for each numbered result."""
