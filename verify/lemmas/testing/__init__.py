"""Instance tests: what they yield, and how it is judged. Only running one imports NumPy."""
