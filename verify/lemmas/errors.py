"""The error for a lemma that is written wrongly."""


class LemmaError(ValueError):
    """Bad input from a lemma's author. The message names the cause."""
