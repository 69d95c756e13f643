"""Sets of times, as sorted lists of windows that do not touch."""

from collections.abc import Iterable, Sequence
from functools import reduce

from llmp.language.times.units import FOREVER, Span


def merged(windows: Iterable[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(window for window in windows if window[0] < window[1]):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        else:
            result.append((start, end))
    return result


def gaps(windows: Iterable[Span], end: int) -> list[Span]:
    """What the windows leave of the time from 0 to `end`."""
    edges = [0, *(edge for window in merged(windows) for edge in window), end]
    return merged((max(start, 0), min(stop, end)) for start, stop in zip(edges[::2], edges[1::2], strict=True))


def common(first: Sequence[Span], second: Sequence[Span]) -> list[Span]:
    result, first, second = [], merged(first), merged(second)
    one = other = 0
    while one < len(first) and other < len(second):
        (start, end), (opens, closes) = first[one], second[other]
        if start < closes and opens < end:
            result.append((max(start, opens), min(end, closes)))
        one, other = (one + 1, other) if end < closes else (one, other + 1)
    return result


def total(windows: Iterable[Span]) -> int:
    return sum(end - start for start, end in windows)


def narrowed(periods: Iterable[Iterable[Span]]) -> list[Span]:
    """Periods that never meet add up, as "Monday" and "Tuesday" do. Others narrow each other: "Monday", "after 2pm"."""
    families: list[list[Span]] = []
    # The widest come first, so that a narrower one is never taken for an addition to what it narrows.
    for windows in sorted(map(merged, periods), key=lambda each: (-total(each), each)):
        if (family := next((each for each in reversed(families) if not common(each, windows)), None)) is None:
            families.append(windows)
        else:
            family += windows
    return reduce(common, families, [(0, FOREVER)])
