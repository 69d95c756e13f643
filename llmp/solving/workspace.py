"""A private folder, and the planner processes that run in it. Neither outlives the solve."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from llmp.errors import UnavailableError
from llmp.solving import watchdog
from llmp.solving.environment import child_environment

# How long past the solve's own limit the last-resort limits lie.
_GRACE_SECONDS = 5
_STACK_FRAMES = re.compile(
    r'^(?:Traceback .*|  File ".*(?:\n    .*)*|\s+at \S+\(.*|\s+\.\.\. \d+ more|note: run with `RUST_BACKTRACE.*)$',
    re.MULTILINE,
)


class StoppedError(Exception):
    """The search's answer is no longer wanted."""


@dataclass(frozen=True)
class Finished:
    """`output` is the end of what the process printed."""

    code: int
    output: str

    @property
    def last_words(self) -> str:
        """Of a stack trace, only the error at its end is kept."""
        lines = [line.strip() for line in _STACK_FRAMES.sub("", self.output).splitlines() if line.strip()]
        return f"exit code {self.code}" + (": " + " / ".join(lines[-3:])[-300:] if lines else "")


class Workspace:
    """Safe to use from several threads. The folder is made when first needed."""

    def __init__(self, seconds: float) -> None:
        self._seconds = int(seconds) + _GRACE_SECONDS
        self._lock = threading.RLock()
        self._closed = False
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._running: dict[subprocess.Popen[bytes], threading.Event | None] = {}

    @property
    def folder(self) -> Path:
        with self._lock:
            if self._closed:
                raise StoppedError
            if self._folder is None:
                self._folder = tempfile.TemporaryDirectory(prefix="llmp-", ignore_cleanup_errors=True)
                command = [sys.executable, "-I", "-S", watchdog.__file__, self._folder.name, str(self._seconds)]
                self._watchdog = _detach(
                    command, self._folder.name, subprocess.DEVNULL, stdin=subprocess.PIPE, bufsize=0
                )
            return Path(self._folder.name)

    def run(self, command: Sequence[str], stop: threading.Event | None, memory_mb: int | None, stdin: str) -> Finished:
        """Run a command in the folder until it ends. `stdin` names a file there, or is empty.

        `memory_mb` is for single-threaded programs: each thread reserves address space that it never uses.
        """
        folder = self.folder
        if sys.platform != "win32":
            # The shell sets the limits, because `preexec_fn` is unsafe beside threads.
            threads = 1 if memory_mb else os.cpu_count() or 1
            limits = f"ulimit -c 0; ulimit -t {self._seconds * threads}"
            limits += f"; ulimit -v {memory_mb * 1024}" if memory_mb else ""
            command = ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; exec "$@"', "sh", *command]
        with tempfile.TemporaryFile(dir=folder) as log, (folder / stdin if stdin else Path(os.devnull)).open() as given:
            with self._lock:
                if self._closed or (stop and stop.is_set()):
                    raise StoppedError
                process = _detach(command, folder, log, stdin=given, cwd=folder)
                self._running[process] = stop
                self._tell_watchdog(f"+{process.pid}")
            process.wait()
            with self._lock:
                if sys.platform != "win32":
                    watchdog.end_group(process.pid)  # whatever it left behind
                del self._running[process]
                self._tell_watchdog(f"-{process.pid}")
                if self._closed or (stop and stop.is_set()):
                    raise StoppedError
            log.seek(max(0, log.seek(0, os.SEEK_END) - 4000))
            return Finished(process.returncode, log.read().decode(errors="replace"))

    def cancel(self, stop: threading.Event) -> None:
        """Set the event, and end the processes that were started under it."""
        with self._lock:
            stop.set()
            for process, owner in self._running.items():
                if owner is stop:
                    watchdog.end_group(process.pid)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            running = list(self._running)
            for process in running:
                watchdog.end_group(process.pid)
        for process in running:
            process.wait()
        if self._folder:
            self._folder.cleanup()
        if self._watchdog:
            with self._lock, self._watchdog:
                self._watchdog.kill()

    def _tell_watchdog(self, line: str) -> None:
        if self._watchdog and self._watchdog.stdin:
            with contextlib.suppress(OSError, ValueError):
                self._watchdog.stdin.write(line.encode() + b"\n")


def _detach(
    command: Sequence[str], folder: str | Path, output: int | IO[bytes], **options: Any
) -> "subprocess.Popen[bytes]":
    """Start a process in a group of its own, which the terminal's Ctrl-C does not reach."""
    options["env"] = child_environment() | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder))
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    try:
        return subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    except OSError as error:
        raise UnavailableError(f"cannot start {command[0]}: {error.strerror}") from None
