"""Drawn figures and typeset formulas, which take nearly all the time that a report does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from hashlib import sha256

from verify.records import Figure

from .document import Picture
from .formulas import Formula


class Gallery:
    """Makes each piece once, however many formats show it, and not at all if an earlier report did.

    `earlier` is the `pieces` of a gallery of this same program and libraries.
    """

    def __init__(self, earlier: Mapping[str, str] | None = None) -> None:
        self._earlier = earlier or {}
        self.pieces: dict[str, str] = {}

    def svg(self, picture: Picture) -> str:
        return picture.content if isinstance(picture.content, str) else self.made(_drawn, picture.content)

    def made(self, make: Callable[..., str], source: Figure | Formula) -> str:
        key = (_known_key if isinstance(source, Formula) else _key)(make, source)
        if key not in self.pieces:
            self.pieces[key] = self._earlier[key] if key in self._earlier else make(source)
        return self.pieces[key]


def _key(make: Callable[..., str], source: Figure | Formula) -> str:
    return sha256(ascii((make.__module__, make.__name__, source)).encode()).hexdigest()[:32]


_known_key = lru_cache(maxsize=4096)(_key)


def _drawn(figure: Figure) -> str:
    from .plots import draw  # matplotlib takes half a second to load

    return draw(figure)
