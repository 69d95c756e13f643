"""`plan`, `run` and `resume` for async programs. Each takes the same arguments, and works on a thread."""

import inspect
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, ParamSpec, TypeVar

from llmp import api

P = ParamSpec("P")
T = TypeVar("T")


def _awaited(function: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    async def call(*args: P.args, **options: P.kwargs) -> T:
        from llmp.async_bridge import in_thread

        if on_event := options.get("on_event"):
            options["on_event"] = partial(_on_loop, on_event)
        return await in_thread(partial(function, *args, **options))

    call.__name__ = call.__qualname__ = f"a{function.__name__}"
    call.__doc__ = f"As `{function.__name__}`, awaited. Coroutines and `on_event` run on the caller's event loop."
    call.__wrapped__ = function  # type: ignore[attr-defined]
    return call


async def _on_loop(on_event: Any, event: object) -> None:
    """Even a plain function is called on the loop, where it may use queues and tasks."""
    if inspect.isawaitable(answer := on_event(event)):
        await answer


aplan, arun, aresume = _awaited(api.plan), _awaited(api.run), _awaited(api.resume)
