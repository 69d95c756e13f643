"""Sets of times, as sorted lists of windows that do not touch."""

from collections.abc import Iterable, Sequence

from llmp.language.times.units import Span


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
    return merged((start, min(stop, end)) for start, stop in zip(edges[::2], edges[1::2], strict=True))


def common(first: Sequence[Span], second: Sequence[Span]) -> list[Span]:
    end = max((window[1] for window in (*first, *second)), default=0)
    return gaps([*gaps(first, end), *gaps(second, end)], end)
