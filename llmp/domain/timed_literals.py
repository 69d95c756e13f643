"""From the periods in which facts hold to PDDL's timed initial literals."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from llmp.language.times.units import FOREVER, MINUTE, Span
from llmp.pddl.model import Fact, Number, TimedLiteral


def minutes(seconds: int) -> Number:
    return Fraction(seconds, MINUTE) if seconds % MINUTE else seconds // MINUTE


def timed(
    initial: Iterable[Fact], windows: Mapping[Fact, list[Span]]
) -> tuple[frozenset[Fact], tuple[TimedLiteral, ...]]:
    """The facts that hold at time 0, and their later changes. Without windows, a fact always holds."""
    facts = set(initial)
    changes = []
    for fact in facts & windows.keys():
        if not windows[fact] or windows[fact][0][0]:
            facts.remove(fact)
        edges = ((time, fact, side == 0) for window in windows[fact] for side, time in enumerate(window))
        changes += [edge for edge in edges if 0 < edge[0] < FOREVER]
    return frozenset(facts), tuple(TimedLiteral(minutes(time), fact, holds) for time, fact, holds in sorted(changes))
