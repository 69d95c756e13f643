"""What one tab is working on, and what all tabs share."""

import logging
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event, Lock

from llmp.errors import InputError, LlmpError
from llmp.execution.tools import Tools
from llmp.inputs.attachments import Attachment
from llmp.reading.claims import Part
from llmp.reading.options import ReadOptions
from llmp.solution import Solution, SolveOptions
from llmp.stopping import Stopped, stoppable

MAX_DESKS = 100

_MOST_UNDOS = 20
_MOST_JOBS = 16
_at_work: ContextVar["Desk"] = ContextVar("desk")


@dataclass(frozen=True)
class Task:
    """As the user last sent it. An empty `domain`, `date` or `zone` leaves the choice to llmp."""

    text: str = ""
    domain: str = ""
    date: str = ""
    zone: str = ""
    files: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class Shown:
    """A result on the page. `question` is set where it is an alternative that the user has only asked about.

    `replies` are the answers to its first open question that take one click, by their labels. `drawn` keeps its HTML.
    """

    solution: Solution
    task: Task
    question: str = ""
    replies: Mapping[str, str] = field(default_factory=dict)
    key: str = field(default_factory=lambda: secrets.token_hex(4))
    drawn: dict[str, str] = field(default_factory=dict)


@dataclass
class Desk:
    """Only the one job that it has at a time changes the results. `version` counts the changes."""

    task: Task
    files: tuple[Attachment, ...] = ()
    history: tuple[Shown, ...] = ()
    run_id: str | None = None
    job: str = ""
    progress: str = ""
    parts: tuple[Part, ...] = ()
    message: str = ""
    has_failed: bool = False
    version: int = 0
    stop: Event = field(default_factory=Event)

    @property
    def shown(self) -> Shown | None:
        return self.history[-1] if self.history else None

    def show(self, shown: Shown) -> None:
        """An alternative that was not kept leaves no trace."""
        kept = [each for each in self.history if not each.question]
        self.history, self.task, self.run_id = (*kept[-_MOST_UNDOS:], shown), shown.task, None

    def tell(self, line: str) -> None:
        self.progress = line
        self.version += 1

    def add_part(self, part: Part) -> None:
        self.parts += (part,)
        self.version += 1


def report_progress(line: str) -> None:
    """The model is shared, so its news goes to whichever tab is using it."""
    if desk := _at_work.get(None):
        desk.tell(line)


class Office:
    """`reading` holds the open model. `domains` are the only ones that the page may name."""

    def __init__(
        self,
        reading: ReadOptions,
        solving: SolveOptions,
        domains: Mapping[str, Path],
        first: Desk,
        tools: Tools | None = None,
    ) -> None:
        self.reading, self.solving, self.domains = reading, solving, domains
        self.tools, self.tools_in_use = tools, Lock()
        self.desks: dict[str, Desk] = {}
        self._first = first
        self._threads = ThreadPoolExecutor(_MOST_JOBS)

    def new_desk(self, like: Desk | None = None) -> str:
        """Empty desks are cleared away first, and then the oldest."""
        idle = sorted(
            (key for key, desk in self.desks.items() if not desk.job), key=lambda k: self.desks[k].version > 0
        )
        for key in idle[: max(len(self.desks) + 1 - MAX_DESKS, 0)]:
            del self.desks[key]
        like, key = like or self._first, secrets.token_hex(6)
        self.desks[key] = Desk(like.task, like.files, like.history)
        return key

    def options_for(self, desk: Desk) -> ReadOptions:
        return replace(self.reading, progress=desk.tell, on_part=desk.add_part)

    def start(self, desk: Desk, job: str, work: Callable[[], None]) -> None:
        if desk.job:
            raise InputError("llmp is still at work. Wait, or press Stop.")
        desk.job, desk.parts, desk.message, desk.has_failed, desk.stop = job, (), "", False, Event()
        desk.tell("Working")
        self._threads.submit(_do, desk, work)

    def close(self) -> None:
        """Waits for the tools that are under way, so that their runs can be resumed."""
        for desk in self.desks.values():
            desk.stop.set()
        self._threads.shutdown()


def _do(desk: Desk, work: Callable[[], None]) -> None:
    _at_work.set(desk)
    try:
        with stoppable(desk.stop):
            work()
    except Stopped:
        desk.message, desk.has_failed = "Stopped.", True
    except LlmpError as error:
        desk.message, desk.has_failed = str(error), True
    except Exception as error:
        logging.getLogger("llmp").exception("A bug in llmp")
        desk.message, desk.has_failed = f"This is a bug in llmp: {error!r}. The terminal shows where.", True
    finally:
        desk.job, desk.parts = "", ()
        desk.tell("")
