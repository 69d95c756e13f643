"""Stop a job from another thread. The job looks for the signal wherever it waits."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

_signals: ContextVar[tuple[Event, ...]] = ContextVar("signals", default=())


class Stopped(BaseException):
    """Like Ctrl-C, it passes every handler that is meant for faults."""


@contextmanager
def stoppable(signal: Event) -> Iterator[None]:
    """Once `signal` is set, reading and solving in this block raise Stopped, and a run returns as `interrupted`."""
    token = _signals.set((*_signals.get(), signal))
    try:
        yield
    finally:
        _signals.reset(token)


def is_stopped() -> bool:
    return any(signal.is_set() for signal in _signals.get())


def check_stop() -> None:
    if is_stopped():
        raise Stopped
