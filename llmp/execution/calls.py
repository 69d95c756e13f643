"""Call the user's functions, sync or async, side by side and against the clock."""

import dataclasses
import inspect
import json
import math
import os
import queue
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, Literal

from llmp.errors import StepFailed
from llmp.stopping import Stopped

# A cancelled coroutine needs a moment to clean up.
_GRACE_SECONDS = 2
# Waits are short, because a long one would keep Ctrl-C waiting on Windows.
_TICK_SECONDS = 0.2
_MAX_NESTING = 100


@dataclass(frozen=True)
class Ending:
    """How a call ended. Only one that `failed` is known to have had no effect.

    One that `raised` or was `cut_off` has stopped, at an unknown point; one `abandoned` may yet go on.
    """

    kind: Literal["returned", "failed", "raised", "cut_off", "abandoned"]
    value: Any = None
    error: str = ""


class Calls:
    """All coroutines share one event loop, so that they can share connections."""

    def __init__(self) -> None:
        self._endings: queue.SimpleQueue[tuple[object, Ending | BaseException]] = queue.SimpleQueue()
        self._open: dict[object, tuple[int, float, float]] = {}
        self._awaiting: set[object] = set()
        self._cancellers: dict[object, Callable[[], object]] = {}

    def __len__(self) -> int:
        return len(self._open)

    def start(self, number: int, call: Callable[[], Any], timeout: float | None, alone: bool) -> None:
        """A call that runs `alone` and has no timeout stays on this thread, which many devices' libraries need."""
        token = object()
        self._open[token] = number, time.monotonic(), timeout or math.inf
        if alone and timeout is None:
            self._work(token, call, timeout)
        else:
            threading.Thread(target=copy_context().run, args=(self._work, token, call, timeout), daemon=True).start()

    def next(self) -> tuple[int, Ending]:
        """Waits for a call to end. An exception that is no Exception, such as KeyboardInterrupt, is raised here."""
        while True:
            token = min(self._open, key=self._deadline)
            try:
                left = self._deadline(token) - time.monotonic()
                token, ending = self._endings.get(timeout=min(max(left, 0), _TICK_SECONDS))
            except queue.Empty:
                if time.monotonic() < self._deadline(token):
                    continue
                ending = Ending("abandoned", error=f"no answer within {self._open[token][2]:g} s")
            if token in self._open:
                number = self._open.pop(token)[0]
                if isinstance(ending, BaseException):
                    raise ending
                return number, ending

    def wait_for(self, call: Callable[[], Any], timeout: float | None) -> Ending:
        """Make one call, whatever others are under way."""
        single = Calls()
        single._cancellers = self._cancellers
        single.start(0, call, timeout, alone=True)
        return single.next()[1]

    def close(self) -> None:
        """Cancels the coroutines that are still under way."""
        for cancel in list(self._cancellers.values()):
            cancel()

    def _deadline(self, token: object) -> float:
        _, began, timeout = self._open[token]
        return began + timeout + (_GRACE_SECONDS if token in self._awaiting else 0)

    def _work(self, token: object, call: Callable[[], Any], timeout: float | None) -> None:
        ending: Ending | BaseException
        try:
            value = call()
            if inspect.isawaitable(value):
                self._awaiting.add(token)
                value = settled(self._cancellable(token, value), timeout)
            ending = Ending("returned", value)
        except StepFailed as error:
            ending = Ending("failed", error=_as_text(error) or "its tool says that it did not happen")
        except Stopped:
            ending = Ending("cut_off", error="the call was cancelled")
        except (TimeoutError, SystemExit) as error:
            ending = Ending("cut_off", error=describe(error))
        except Exception as error:
            ending = Ending("raised", error=describe(error))
        except BaseException as error:
            ending = error
        self._endings.put((token, ending))
        self._awaiting.discard(token)

    async def _cancellable(self, token: object, awaitable: Awaitable[Any]) -> Any:
        import asyncio

        task = asyncio.current_task()
        assert task
        self._cancellers[token] = lambda: task.get_loop().call_soon_threadsafe(task.cancel)
        try:
            return await awaitable
        finally:
            del self._cancellers[token]


def settled(answer: Any, timeout: float | None = None) -> Any:
    """What a function of the user's gave, awaited if it has to be."""
    if not inspect.isawaitable(answer):
        return answer
    from llmp.async_bridge import wait_for

    return wait_for(answer, timeout)


def describe(error: BaseException) -> str:
    return _as_text(f"{type(error).__name__}: {error}".removesuffix(": "))


def storable(value: Any) -> Any:
    """An output as the JSON that is stored, so that later steps get the same value with or without a crash."""
    try:
        return json.loads(json.dumps(_plain(value, 0)))
    except Exception:
        # The step has happened, and an awkward output must not lose that.
        return f"<{type(value).__name__} that cannot be stored>"


def _plain(value: Any, depth: int) -> Any:
    if depth > _MAX_NESTING:
        raise RecursionError
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    elif hasattr(type(value), "model_dump"):
        value = value.model_dump()
    if isinstance(value, Mapping):
        return {_as_text(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item, depth + 1) for item in value]
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return _as_text(value)


def _as_text(value: Any) -> str:
    text, key = str(value).encode(errors="backslashreplace").decode(), os.environ.get("OPENAI_API_KEY", "")
    return text.replace(key, "[key]") if len(key) >= 8 else text
