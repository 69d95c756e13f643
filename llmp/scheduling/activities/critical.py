"""The critical path of a timetable: the unbroken chains of work that lead up to its finish."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from llmp.domain.timeline.windows import common
from llmp.language.times.units import Span


@dataclass(frozen=True)
class Link:
    """An entry. `frees` says when each of its resources is ready for more.

    It could start wherever all its `windows` stay open for `least` seconds.
    """

    start: int
    end: int
    waits_for: Sequence[int]
    frees: Mapping[str, int]
    windows: Sequence[Sequence[Span]]
    least: int

    def could_start(self, ready: int) -> bool:
        """Whether it could have begun sooner than it did, but no sooner than `ready`."""
        open_times = [(ready, self.start + self.least - 1)]
        for spans in self.windows:
            first = bisect_left(spans, ready, key=lambda span: span[1])
            open_times = common(open_times, spans[first : bisect_left(spans, (self.start + self.least, 0))])
        return any(end - start >= self.least for start, end in open_times)


def critical(links: Sequence[Link]) -> set[int]:
    users: dict[str, list[int]] = defaultdict(list)
    for number, link in enumerate(links):
        for resource in link.frees:
            users[resource].append(number)
    finish = max(link.end for link in links)
    pending = [number for number, link in enumerate(links) if link.end == finish]
    found = set(pending)
    while pending:
        link = links[pending.pop()]
        ready = [(links[each].end, each) for each in link.waits_for]
        ready += [(links[each].frees[resource], each) for resource in link.frees for each in users[resource]]
        ready = [(time, each) for time, each in ready if time <= link.start]
        last = max((time for time, _ in ready), default=0)
        if not link.could_start(last):
            pending += {each for time, each in ready if time == last} - found
            found.update(pending)
    return found
