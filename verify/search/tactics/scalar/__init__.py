"""Tactics for claims about real numbers and vectors. Other theories close their leaves with these."""
