"""Match tools with a domain's actions, and find every misfit before anything runs."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from llmp.errors import InputError
from llmp.execution.task import Task
from llmp.execution.tools import Tool, Tools, action_key, registered
from llmp.pddl.model import PlanStep
from llmp.pddl.tokens import suggestion

EXTRAS = ("inputs", "idempotency_key", "step")


@dataclass(frozen=True)
class Binding:
    """A tool that is given the first `count` arguments of its action, and the `extras` that it asks for by name.

    With `gives_value`, a returned False is an output like any other, and not a failure.
    `places` gives, for arguments that go by name, each one's place among the action's.
    """

    tool: Tool
    count: int
    extras: tuple[str, ...] = ()
    gives_value: bool = False
    places: Mapping[str, int] = field(default_factory=dict)

    def call(self, args: Sequence[str], extras: Mapping[str, Callable[[], Any]]) -> Callable[[], Any]:
        named = {name: args[place] for name, place in self.places.items()}
        return partial(
            self.tool.function, *args[: self.count], **named, **{name: extras[name]() for name in self.extras}
        )


class Bindings:
    """Without tools, every action is bound to a function that does nothing."""

    def __init__(self, task: Task, tools: Tools | None) -> None:
        self._task = task
        if tools is None:
            self.sensor, self.strays = None, []
            self.actions = {name: Binding(Tool(name, lambda: None, None, idempotent=True), 0) for name in task.actions}
            return
        offered, self.sensor = registered(tools)
        self.actions, faults = {}, []
        for name in task.actions:
            if tool := offered.get(action_key(name)):
                try:
                    self.actions[name] = _bind(task, name, tool)
                except ValueError as error:
                    faults.append(f'The tool for "{name}" {error}. Write it as {self._usage(name)}.')
        known = set(map(action_key, task.actions))
        self.strays = [
            f'The tool "{tool.name}" matches no action of {task.scene.folder.name}{suggestion(key, task.actions)}'
            for key, tool in offered.items()
            if key not in known and not tool.is_served
        ]
        if self.sensor and not _accepts(self.sensor.function, 0, ()):
            faults.append("The sensor must be a function that needs no arguments.")
        if faults:
            raise InputError("\n".join(faults))

    def of(self, step: PlanStep) -> Binding | None:
        return self.actions.get(step.action)

    def require(self, actions: Iterable[str]) -> None:
        if missing := [name for name in dict.fromkeys(actions) if name not in self.actions]:
            lines = [f'The plan needs a tool for "{name}": {self._usage(name)}.' for name in missing]
            raise InputError("\n".join([*lines, *self.strays]))

    def _usage(self, name: str) -> str:
        names = [each.name[1:] for each in self._task.actions[name].parameters[: self._task.spoken_count(name)]]
        return f"{name.replace('-', '_')}({', '.join(names)})"


def _bind(task: Task, name: str, tool: Tool) -> Binding:
    if inspect.isgeneratorfunction(tool.function) or inspect.isasyncgenfunction(tool.function):
        raise ValueError("is a generator, whose body a call would not run")
    least, most = task.spoken_count(name), len(task.actions[name].parameters)
    try:
        parameters = list(inspect.signature(tool.function).parameters.values())
    except TypeError:
        raise ValueError("is not a function") from None
    except ValueError:
        return Binding(tool, least)
    if tool.is_served:
        return _bind_served(tool, parameters, [each.name[1:] for each in task.actions[name].parameters], least)
    extras = tuple(
        each.name
        for position, each in enumerate(parameters)
        if each.name in EXTRAS and (each.kind == each.KEYWORD_ONLY or position >= least)
    )
    takes_any = any(each.kind == each.VAR_POSITIONAL for each in parameters)
    for count in [most] if takes_any else range(least, most + 1):
        if _accepts(tool.function, count, extras):
            return Binding(tool, count, extras)
    raise ValueError(f"takes ({', '.join(map(str, parameters))})")


def _bind_served(tool: Tool, parameters: Sequence[inspect.Parameter], names: Sequence[str], least: int) -> Binding:
    """By name if the action has every name that the tool needs, and else in order, unless a name speaks against it."""
    extras = tuple(each.name for each in parameters if each.name == "idempotency_key")
    own = [each for each in parameters if each.name not in extras]
    needed = [each.name for each in own if each.default is each.empty]
    known = {action_key(name): place for place, name in enumerate(names)}
    places = {each.name: known[key] for each in own if (key := action_key(each.name.strip("_"))) in known}
    if not (places.keys() >= set(needed) and (places or not own)):
        in_order = {each.name: place for place, each in enumerate(own[: max(least, len(needed))])}
        fits = least <= len(in_order) <= len(names) and in_order.keys() >= set(needed)
        if not (fits and places.items() <= in_order.items()):
            raise ValueError(f"takes ({', '.join(each.name for each in own)})")
        places = in_order
    return Binding(tool, 0, extras, places=places)


def _accepts(function: Callable[..., Any], count: int, keywords: Collection[str]) -> bool:
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    except ValueError:
        pass  # Some built-in functions have no signature to check.
    return True
