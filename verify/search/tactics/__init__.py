"""Tactics. Each takes a goal and proposes plans; none of them is trusted."""
