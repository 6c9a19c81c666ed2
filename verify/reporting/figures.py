"""The pictures of one report as SVG."""

from __future__ import annotations

from .document import Picture


class Gallery:
    """Draws each figure once, however many formats show it, and loads matplotlib only for the first."""

    def __init__(self) -> None:
        self._drawn: dict[object, str] = {}

    def svg(self, picture: Picture) -> str:
        figure = picture.content
        if isinstance(figure, str):
            return figure
        if figure not in self._drawn:
            from .plots import draw

            self._drawn[figure] = draw(figure)
        return self._drawn[figure]
