"""A cached attribute without the lock that makes Python 3.11's own slow, and lets two threads deadlock."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class lazy(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:  # looked up on the class, by a tool that inspects it
            return cast(T, self)
        value = instance.__dict__[self._name] = self._compute(instance)
        return value
