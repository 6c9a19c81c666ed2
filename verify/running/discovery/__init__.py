"""From what the user names to the lemmas of a run. Only `modules` and `loading` run an author's code."""
