"""llmp's work is synchronous. This lets it wait for coroutines, and lets a coroutine wait for it."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from llmp.stopping import Stopped, stoppable

T = TypeVar("T")


class _Host:
    """An event loop: the caller's, or else one that starts on a thread of its own when it is first needed."""

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._loop, self._lock = loop, threading.Lock()
        self.tasks: set[asyncio.Task[Any]] = set()

    @property
    def loop(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
            return self._loop


_host: ContextVar[_Host | None] = ContextVar("host", default=None)


@cache
def _own_host(process: int) -> _Host:
    """One for the process, since connections belong to the loop that opened them. A fork has lost its thread."""
    return _Host()


def wait_for(awaitable: Awaitable[T], timeout: float | None = None) -> T:
    """Raises TimeoutError once it has been cancelled for taking too long, and Stopped if anyone else cancels it."""
    host = _host.get() or _own_host(os.getpid())

    async def guarded() -> tuple[Any, BaseException | None]:
        # If the coroutine blocks on a call to llmp, that call cannot use this loop.
        _host.set(_Host())
        limit, task = asyncio.timeout(timeout), asyncio.current_task()
        assert task
        host.tasks.add(task)
        try:
            async with limit:
                return await awaitable, None
        except asyncio.CancelledError:
            return None, Stopped("the call was cancelled")
        except BaseException as error:  # SystemExit would end the loop for all the other calls.
            return None, TimeoutError(f"no answer within {timeout:g} s") if limit.expired() else error
        finally:
            host.tasks.discard(task)

    future = asyncio.run_coroutine_threadsafe(guarded(), host.loop)
    try:
        value, error = future.result()
    finally:
        future.cancel()
    if error:
        raise error
    return value  # type: ignore[no-any-return]


async def in_thread(job: Callable[[], T]) -> T:
    """The job's coroutines run on this loop. Cancelling stops the job and cancels them, then waits for its end."""
    loop, signal = asyncio.get_running_loop(), threading.Event()
    host, ended = _Host(loop), asyncio.Event()
    outcome: list[Any] = []

    def work() -> None:
        _host.set(host)
        try:
            with stoppable(signal):
                outcome.extend([job(), None])
        except BaseException as error:
            outcome.extend([None, error])
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(ended.set)

    # Not the loop's pool, which runs could fill while their tools wait for a place in it.
    threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    try:
        await ended.wait()
    except asyncio.CancelledError:
        signal.set()
        cancelled: set[asyncio.Task[Any]] = set()
        # Until the job has ended, its run is locked. A coroutine may still be on its way to the loop.
        while not ended.is_set():
            for task in host.tasks - cancelled:
                task.cancel()
            cancelled |= host.tasks
            with suppress(asyncio.CancelledError):
                await asyncio.sleep(0.02)
        raise
    value, error = outcome
    if error:
        raise error
    return value  # type: ignore[no-any-return]
