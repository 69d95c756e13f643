"""Processes on this machine that do a batch's searching. A process that dies takes no other's task with it."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from llmp.errors import LlmpError
from llmp.solving.environment import child_environment

T = TypeVar("T")

_TRIES = 3
# Ctrl-C is for the batch to handle, from before the worker's imports.
_SERVE = "import signal; signal.signal(2, signal.SIG_IGN); from llmp.batch.workers import serve; serve()"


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
    """`multiprocessing` would hand the worker this process's environment, with its keys."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def call(self, work: Callable[[], object]) -> tuple[bool, Any]:
        message = pickle.dumps(work)
        for _ in range(_TRIES):
            process = self._started()
            assert process.stdin and process.stdout
            try:
                pickle.dump(message, process.stdin)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                self.stop()
            else:
                result: tuple[bool, Any] = pickle.loads(answer)
                return result
        raise WorkerDiedError

    def stop(self, for_good: bool = False) -> None:
        with self._lock:
            self._is_closed |= for_good
            if self._process:
                with suppress(OSError), self._process:
                    self._process.kill()
            self._process = None

    def _started(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._is_closed:
                raise WorkersLostError("The batch has stopped.")
            if self._process is None:
                command, pipe = [sys.executable, "-P", "-c", _SERVE], subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=child_environment())
            return self._process


def serve() -> None:
    """Runs in the worker, which ends as soon as its standard input does, even in the middle of a task."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                messages.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer: tuple[bool, object] = (True, pickle.loads(messages.get())())
        except Exception as error:
            answer = (False, error)
        pickle.dump(pickle.dumps(answer), answers)
        answers.flush()
