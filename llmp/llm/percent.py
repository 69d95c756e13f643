"""Progress as a few plain lines, which suit a log as well as a terminal."""

from collections.abc import Callable

_STEP = 10


class Percent:
    def __init__(self, activity: str, progress: Callable[[str], None]) -> None:
        self._activity = activity
        self._progress = progress
        self._shown = 0

    def show(self, fraction: float) -> None:
        percent = min(100, int(fraction * 100)) // _STEP * _STEP
        if percent > self._shown:
            self._shown = percent
            self._progress(f"{self._activity}: {percent}%")
