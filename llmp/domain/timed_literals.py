"""From the periods in which facts hold to PDDL's timed initial literals."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from fractions import Fraction

from llmp.domain.timeline.windows import common, gaps, merged
from llmp.language.times.units import FOREVER, MINUTE, Span
from llmp.pddl.model import Fact, Number, TimedLiteral


def minutes(seconds: int) -> Number:
    return Fraction(seconds, MINUTE) if seconds % MINUTE else seconds // MINUTE


class Openings:
    """When facts hold. Periods under one key add up, and so do keys that never meet: "Monday" and "Tuesday".

    Keys that overlap narrow each other, as "Monday" and "after 2pm" do. Periods without a key are cut out.
    """

    def __init__(self) -> None:
        self._only: dict[Fact, dict[Hashable, list[Span]]] = defaultdict(lambda: defaultdict(list))
        self._never: dict[Fact, list[Span]] = defaultdict(list)

    def add(self, fact: Fact, period: Span, key: Hashable | None) -> None:
        (self._never[fact] if key is None else self._only[fact][key]).append((max(period[0], 0), period[1]))

    def apply(self, initial: Iterable[Fact]) -> tuple[frozenset[Fact], tuple[TimedLiteral, ...]]:
        """The facts that hold at time 0, and their later changes, for facts that would otherwise always hold."""
        facts = set(initial)
        literals = []
        for fact in facts & {*self._only, *self._never}:
            windows = self._windows(fact)
            if not windows or windows[0][0]:
                facts.remove(fact)
            edges = [(time, side == 0) for window in windows for side, time in enumerate(window)]
            literals += [TimedLiteral(minutes(time), fact, holds) for time, holds in edges if 0 < time < FOREVER]
        return frozenset(facts), tuple(sorted(literals, key=lambda literal: (literal.time, literal.fact)))

    def _windows(self, fact: Fact) -> list[Span]:
        families: list[list[Span]] = []
        # The widest come first, so that a narrower one is never taken for an addition to what it narrows.
        for periods in sorted(map(merged, self._only[fact].values()), key=lambda each: (-_length(each), each)):
            if family := next((each for each in reversed(families) if not common(each, periods)), None):
                family += periods
            else:
                families.append(periods)
        windows = gaps(self._never[fact], FOREVER)
        for family in families:
            windows = common(windows, family)
        return windows


def _length(periods: list[Span]) -> int:
    return sum(end - start for start, end in periods)
