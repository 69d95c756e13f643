"""The user's functions: one for each action, and a sensor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self, TypeVar, overload

from llmp.errors import InputError, UnavailableError

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Tool:
    """One that `is_served` belongs to an MCP server, and takes its arguments by name."""

    name: str
    function: Callable[..., Any]
    timeout: float | None
    idempotent: bool = False
    retries: int | None = None
    is_served: bool = False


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
        self._closers: list[Callable[[], None]] = []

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

    def mcp(
        self,
        command: str,
        args: Sequence[str | Path] = (),
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
        actions: Mapping[str, str] | Sequence[str] | None = None,
        idempotent: Sequence[str] | None = None,
        sensor: str | None = None,
        sees_all: Sequence[str] = (),
        timeout: float | None = None,
    ) -> Self:
        """Start a stdio MCP server, and bind each of its tools to the action of the same name.

        `actions` lists the tools to bind, or maps actions to them. `idempotent` lists tools, in place of the server's
        own hints. `sensor` names the tool that reports facts.
        """
        if not find_spec("mcp"):
            raise UnavailableError("Tools from an MCP server need its SDK: pip install 'llmp[mcp]'")
        if any(isinstance(each, str) for each in (args, actions, idempotent, sees_all)):
            raise InputError("args, actions, idempotent and sees_all each take a list, not one string.")
        from mcp import StdioServerParameters

        from llmp.execution.mcp_client import McpServer

        server = McpServer(
            StdioServerParameters(command=command, args=list(map(str, args)), env=dict(env or {}), cwd=cwd)
        )
        self._closers.append(server.close)
        names = [name for name in server.tools if name != sensor] if actions is None else actions
        for action, name in names.items() if isinstance(names, Mapping) else zip(names, names, strict=True):
            function = server.function(name)
            is_harmless = server.is_idempotent(name) if idempotent is None else name in idempotent
            self.action(action, idempotent=is_harmless, timeout=timeout)(function)
            self._actions[action_key(action)] = replace(self._actions[action_key(action)], is_served=True)
        if sensor:
            self.sensor(*sees_all, timeout=timeout)(server.function(sensor))
        return self

    def close(self) -> None:
        """End the MCP servers, which otherwise end with this process."""
        for close in self._closers:
            close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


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
