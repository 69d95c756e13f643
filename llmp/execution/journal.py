"""Changes to a run go through here: each is an event, applied at once and committed before anyone acts on it."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from llmp.execution.calls import settled
from llmp.execution.records import Event, EventKind
from llmp.execution.state import Entry, RunState
from llmp.execution.store import Log
from llmp.execution.task import Task
from llmp.stopping import Stopped

OnEvent = Callable[[Event], object]


class Journal:
    """`created` is the first event of a new run, which is not stored before the run has a plan or has stopped."""

    def __init__(
        self, log: Log, on_event: OnEvent | None, created: Event | None = None, task: Task | None = None
    ) -> None:
        self.log, self._on_event = log, on_event
        self._unsaved = [created] if created else []
        self.state = RunState(self._unsaved or log.events, task)

    def add(self, kind: EventKind, text: str, entry: Entry | None = None, **data: Any) -> None:
        self._unsaved.append(new_event(kind, text, entry.id if entry else None, **data))
        self.state.apply(self._unsaved[-1])

    def commit(self) -> None:
        if self.state.revision or self.state.stop or self.log.events:
            self.announce(self.save())

    def save(self) -> list[Event]:
        events, self._unsaved = self._unsaved, []
        if events:
            self.log.append(events)
        return events

    def announce(self, events: list[Event]) -> None:
        for event in events if self._on_event else ():
            assert self._on_event
            # A run that is being stopped still has to record how its calls ended.
            with suppress(Stopped):
                settled(self._on_event(event))


def new_event(kind: EventKind, text: str, step: int | None = None, **data: Any) -> Event:
    """The data goes through JSON now, so that a live run applies just what a resumed one would."""
    text = text.encode(errors="backslashreplace").decode()
    return Event(kind=kind, time=time.time(), text=text, step=step, data=json.loads(json.dumps(data)))
