"""The user's functions: one for each action, and a sensor."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from llmp.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])


class StepFailed(Exception):
    """Raised by a tool to say that nothing happened, so that its step may be tried again."""


@dataclass(frozen=True)
class Tool:
    name: str
    function: Callable[..., Any]
    timeout: float | None
    idempotent: bool = False
    retries: int | None = None


@dataclass(frozen=True)
class Sensor:
    function: Callable[[], Any]
    timeout: float | None
    sees_all: tuple[str, ...]


class Tools:
    """Functions, sync or async, that carry out a domain's actions. `timeout` is the seconds that a call may take."""

    def __init__(self, *, timeout: float | None = None) -> None:
        self._timeout = _seconds(timeout)
        self._actions: dict[str, Tool] = {}
        self._sensor: Sensor | None = None

    @overload
    def action(self, name: F, /) -> F: ...

    @overload
    def action(
        self, name: str | None = None, *, idempotent: bool = ..., timeout: float | None = ..., retries: int | None = ...
    ) -> Callable[[F], F]: ...

    def action(
        self, name: Any = None, *, idempotent: bool = False, timeout: float | None = None, retries: int | None = None
    ) -> Any:
        """Bind a function to an action, by default the one of its own name.

        To return False, or to raise StepFailed, says that the step did not happen. Any other exception leaves that
        unknown. `idempotent` promises that a second call does no harm, so that llmp may then repeat the call.
        """
        if retries is not None and retries < 0:
            raise InputError(f"retries must be 0 or more, not {retries}")

        def register(function: F) -> F:
            action = name if isinstance(name, str) else function.__name__
            if action_key(action) in self._actions:
                raise InputError(f'The action "{action}" has two tools.')
            seconds = _seconds(timeout) or self._timeout
            self._actions[action_key(action)] = Tool(action, function, seconds, idempotent, retries)
            return function

        return register(name) if callable(name) else register

    @overload
    def sensor(self, function: F, /) -> F: ...

    @overload
    def sensor(self, *sees_all: str, timeout: float | None = ...) -> Callable[[F], F]: ...

    def sensor(self, *sees_all: Any, timeout: float | None = None) -> Any:
        """Bind the function that reports facts. Of the predicates named here, what it leaves out is false."""

        def register(function: F) -> F:
            if self._sensor:
                raise InputError("There are two sensors. Join their reports in one function.")
            names = tuple(name for name in sees_all if name is not function)
            self._sensor = Sensor(function, _seconds(timeout) or self._timeout, names)
            return function

        return register(sees_all[0]) if len(sees_all) == 1 and callable(sees_all[0]) else register


def registered(tools: Tools) -> tuple[dict[str, Tool], Sensor | None]:
    if not isinstance(tools, Tools):
        raise InputError(f"The tools must be an llmp.Tools, not a {type(tools).__name__}.")
    return tools._actions, tools._sensor


def action_key(name: str) -> str:
    """Python cannot spell `load-truck`, so `load_truck` and `Load Truck` are that name too."""
    return name.strip().casefold().replace("_", "-").replace(" ", "-")


def _seconds(timeout: float | None) -> float | None:
    if timeout is not None and not timeout > 0:
        raise InputError(f"a timeout must be more than 0 seconds, not {timeout}")
    return timeout
