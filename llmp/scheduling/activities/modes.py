"""One way to do an activity, and when it ends if it starts at a given time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from llmp.language.times.units import Span

NEVER = 2**50
"""The end of a window that stays open."""


class Windows:
    """Windows that many activities share, with the sums that let one count working time in them."""

    def __init__(self, spans: list[Span]) -> None:
        self.spans = spans
        self.ends = [end for _, end in spans]

    @cached_property
    def before(self) -> list[int]:
        """How much open time lies before each window, and after the last one."""
        return [0, *accumulate(end - start for start, end in self.spans)]


@dataclass(frozen=True, kw_only=True)
class Mode:
    """`needs` and `windows` take in those of the `choice`. Work that `pauses` does so exactly between the windows."""

    choice: str | None
    length: int
    needs: Mapping[str, int]
    windows: Windows = field(repr=False)
    pauses: bool = False
    cost: Fraction = Fraction(0)

    def earliest(self, time: int) -> Span | None:
        """The first start from this time on, and its end."""
        spans = self.windows.spans
        for index in range(bisect_left(self.windows.ends, time), len(spans)):
            start = max(time, spans[index][0])
            if start + self.length <= spans[index][1]:
                return start, start + self.length
            if self.pauses and start < spans[index][1]:
                before = self.windows.before
                worked = before[index] + start - spans[index][0] + self.length
                last = bisect_left(before, worked) - 1
                return (start, spans[last][0] + worked - before[last]) if last < len(spans) else None
        return None

    def pieces(self, start: int, end: int) -> list[Span]:
        if end - start == self.length:
            return [(start, end)]
        inside = self.windows.spans[bisect_right(self.windows.ends, start) : bisect_left(self.windows.ends, end) + 1]
        return [(max(opens, start), min(closes, end)) for opens, closes in inside]

    def starts(self, since: int, until: int) -> dict[int, list[list[int]]]:
        """For each time that it can take from start to end, the first and last of each run of such starts."""
        runs: dict[int, list[list[int]]] = defaultdict(list)
        ends, time = self.windows.ends, since
        while (found := self.earliest(time)) and found[1] <= until:
            start, end = found
            # Both ends move along together until one of them reaches the end of its window.
            room = min(ends[bisect_left(ends, end)], until) - end
            if end - start > self.length:
                room = min(room, ends[bisect_right(ends, start)] - start - 1)
            runs[end - start].append([start, start + room])
            time = start + room + 1
        return runs
