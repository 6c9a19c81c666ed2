"""Expressions as text and as typeset mathematics."""
