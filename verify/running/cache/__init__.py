"""Outcomes of earlier runs, by everything that they depend on. A stale verdict would be a wrong one."""

from .cached import Cached
from .store import Store

__all__ = ["Cached", "Store"]
