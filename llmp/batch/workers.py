"""Processes on this machine that do a batch's searching. A process that dies takes no other's task with it."""

import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Protocol, TypeVar

from llmp.errors import LlmpError

T = TypeVar("T")

_TRIES = 3


class WorkerDiedError(LlmpError):
    def __init__(self) -> None:
        super().__init__("Each worker that tried this task died, perhaps for lack of memory.")


class WorkersLostError(Exception):
    """No further task can be done."""


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many calls can run at once."""

    def call(self, work: Callable[[], T]) -> T:
        """Runs it elsewhere and waits. `work` has to be picklable. Safe to call from several threads."""

    def close(self) -> None: ...


class LocalWorkers:
    """A process starts when it is first needed, and ends with this one, however that ends."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._all = [_Process() for _ in range(size)]
        self._idle: queue.SimpleQueue[_Process] = queue.SimpleQueue()
        for process in self._all:
            self._idle.put(process)

    def call(self, work: Callable[[], T]) -> T:
        process = self._idle.get()
        try:
            returned, value = process.call(work)
        finally:
            self._idle.put(process)
        if not returned:
            raise value
        result: T = value
        return result

    def close(self) -> None:
        for process in self._all:
            process.stop(for_good=True)


class _Process:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: multiprocessing.process.BaseProcess | None = None
        self._pipe: Connection | None = None
        self._is_closed = False

    def call(self, work: Callable[[], object]) -> tuple[bool, Any]:
        for _ in range(_TRIES):
            try:
                pipe = self._started()
                pipe.send(work)
                answer: tuple[bool, Any] = pipe.recv()
            except (EOFError, OSError):
                self.stop()
            else:
                return answer
        raise WorkerDiedError

    def stop(self, for_good: bool = False) -> None:
        with self._lock:
            self._is_closed |= for_good
            if self._process:
                self._process.kill()
                self._process.join()
            self._process = self._pipe = None

    def _started(self) -> Connection:
        with self._lock:
            if self._is_closed:
                raise WorkersLostError("The batch has stopped.")
            if self._pipe is None:
                # A fork would copy this process's threads' locks, and its pipe to the model.
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                with theirs:
                    process.start()
                self._process, self._pipe = process, ours
            return self._pipe


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        while True:
            work = pipe.recv()
            try:
                answer: tuple[bool, object] = (True, work())
            except Exception as error:
                answer = (False, error)
            pipe.send(answer)
    except (EOFError, OSError):
        return


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
