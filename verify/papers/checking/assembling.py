"""Put together the few instances of facts with which a link no longer seems to fail."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from .attempts import Attempts
from .matching import are_rivals
from .slips import Slips
from .tasks import Offer, Task

Group = tuple[Offer, ...]


def _joined(base: Iterable[Offer], groups: Iterable[Group]) -> Group:
    return tuple(dict.fromkeys(chain(base, *groups)))


def _least(task: Task, attempts: Attempts, base: Group, groups: Sequence[Group], spare: int) -> list[Group]:
    """Without those among the first `spare` that are not needed."""
    needed = list(groups)
    for other in reversed(groups[:spare]):
        fewer = [kept for kept in needed if kept is not other]
        if attempts.left > 0 and not attempts.seems_to_fail(task.reading.term, _joined(base, fewer)):
            needed = fewer
    return needed


def assembled(task: Task, attempts: Attempts, base: Group, until: float) -> Iterator[Group]:
    """Add instances in turn, while more than this share of the time is left."""
    term, taken = task.reading.term, list[Group]()
    for group in task.matches:
        if attempts.left < until * attempts.seconds:
            return
        taken = [other for other in taken if not are_rivals(other[-1], group[-1])]
        if attempts.seems_to_fail(term, _joined(base, [*taken, group])):
            taken.append(group)
        elif taken and attempts.seems_to_fail(term, _joined(base, [group])):
            yield _joined(base, _least(task, attempts, base, [*taken, group], len(taken)))
        else:
            yield _joined(base, [group])


def wanted_signs(task: Task, attempts: Attempts, base: Group) -> list[str]:
    """The signs, as LaTeX, with which it would follow from the first few instances."""
    term, signs = task.reading.term, Slips(task, attempts).positives()
    groups = [*task.matches[:3], *((excuse.offer,) for excuse in signs)]
    if not signs or len(signs) > 8 or attempts.seems_to_fail(term, _joined(base, groups)):
        return []
    needed = _least(task, attempts, base, groups, len(groups))
    wanted = [excuse.latex for excuse in signs if (excuse.offer,) in needed]
    return wanted if wanted and attempts.run(term, _joined(base, needed), 0.15).is_proved else []
