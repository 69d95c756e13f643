"""What the user's tools need and give, as their signatures say."""

import datetime
import decimal
import inspect
import json
import types
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import PydanticUserError, TypeAdapter

from llmp.errors import InputError, StepFailed
from llmp.execution.calls import describe, storable
from llmp.execution.tools import Tool, Tools, registered
from llmp.pddl.tokens import suggestion

KEY = "idempotency_key"
_EMPTY = inspect.Parameter.empty
_SIMPLE = (str, int, float, bool, datetime.date, datetime.time, decimal.Decimal, Enum, types.NoneType)


@dataclass(frozen=True)
class Argument:
    """A parameter whose value comes from the request."""

    annotation: Any
    default: Any = _EMPTY

    @property
    def is_required(self) -> bool:
        return self.default is _EMPTY

    @property
    def is_choice(self) -> bool:
        """Whether its values are listed, so that a model picks one and need not copy it."""
        return _is_choice(self.annotation)


@dataclass(frozen=True)
class Source:
    """A tool. `needs` are its parameters that are named after a result, each with its annotation."""

    tool: Tool
    gives: str
    summary: str
    needs: Mapping[str, Any] = field(default_factory=dict)
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    takes_key: bool = False

    def call(self, values: Mapping[str, Any], key: str) -> Any:
        """`values` are JSON, and pydantic turns each into what its annotation asks for."""
        annotations = {**self.needs, **{name: each.annotation for name, each in self.arguments.items()}}
        try:
            given = {name: _converted(values[name], kind) for name, kind in annotations.items() if name in values}
        except ValueError as error:
            raise StepFailed(describe(error)) from None
        return self.tool.function(**given, **({KEY: key} if self.takes_key else {}))


class Catalogue:
    """`givers` lists the tools for each result, the preferred one first. Raises InputError for tools that misfit."""

    def __init__(self, tools: Tools) -> None:
        offered, sensor = registered(tools)
        if sensor or not offered:
            raise InputError("A workflow needs at least one tool, and takes no sensor.")
        signatures = [(tool, _signature(tool)) for tool in offered.values()]
        results = {_result_of(tool, signature) for tool, signature in signatures}
        self.sources = {tool.name: _source(tool, signature, results) for tool, signature in signatures}
        self.givers: dict[str, list[Source]] = {}
        for source in self.sources.values():
            self.givers.setdefault(source.gives, []).append(source)
        if stuck := results - reachable((each.gives, each.needs) for each in self.sources.values()):
            links = [
                f"{s.tool.name} needs {n}" for s in self.sources.values() for n in s.needs if {n, s.gives} <= stuck
            ]
            raise InputError(f"These tools wait for each other in a cycle, so none can go first: {'; '.join(links)}.")

    def arguments(self, source: Source, above: Collection[str] = ()) -> dict[str, Argument]:
        """The tool's own, and those of the tools behind its needs, to which they are handed on by name."""
        found = dict(source.arguments)
        for need in source.needs:
            if need not in above:
                for name, argument in self.arguments(self.givers[need][0], [*above, source.gives]).items():
                    if name not in found or argument.is_required:
                        found[name] = argument
        return found

    def ways(self, result: str, given: Mapping[str, Any]) -> Iterator["Way"]:
        """The tools that give the result for these arguments. One that would ignore an argument gives another."""
        usual = defaults_of(self.arguments(self.givers[result][0]))
        for rank, source in enumerate(self.givers[result]):
            own = self.arguments(source)
            if given.keys() <= own.keys():
                # A tool that stands in is given the preferred tool's defaults, where its own are others.
                args = {name: v for name, v in usual.items() if name in own and defaults_of(own).get(name) != v}
                args |= given
                needs = self.offers(source.needs).values()
                handed = {need.name: {k: v for k, v in args.items() if k in need.arguments} for need in needs}
                yield Way(source, rank, args, handed)

    def behind(self, results: Iterable[str]) -> list[Source]:
        """Every tool that a call for one of these results may lead to."""
        names = list(dict.fromkeys(results))
        for name in names:
            names += {need for source in self.givers[name] for need in source.needs}.difference(names)
        return [source for name in names for source in self.givers[name]]

    def offers(self, results: Iterable[str] | None = None) -> dict[str, "Offer"]:
        """What a model may ask for. It never sees the tools that stand by."""
        first = [self.givers[name][0] for name in (self.givers if results is None else results)]
        return {each.gives: Offer(each.gives, each.summary, self.arguments(each)) for each in first}


@dataclass(frozen=True)
class Way:
    """A tool with its arguments, and with those that it hands on to each of its needs. Rank 0 is the preferred one."""

    source: Source
    rank: int
    args: Mapping[str, Any]
    needs: Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Offer:
    name: str
    summary: str
    arguments: Mapping[str, Argument]

    def __str__(self) -> str:
        listed = ", ".join(_say_argument(name, each) for name, each in self.arguments.items())
        return f"{self.name}({listed})" + (f": {self.summary}" if self.summary else "")


def reachable(steps: Iterable[tuple[str, Collection[str]]], made: Iterable[str] = ()) -> set[str]:
    """The results to which the steps lead. Each step is what it gives and what it needs."""
    left, reached = list(steps), set(made)
    while new := {gives for gives, needs in left if gives not in reached and reached.issuperset(needs)}:
        reached |= new
    return reached


def defaults_of(arguments: Mapping[str, Argument]) -> dict[str, Any]:
    """As JSON, and without those that are None."""
    return {name: _as_json(each.default) for name, each in arguments.items() if each.default not in (_EMPTY, None)}


def _signature(tool: Tool) -> inspect.Signature:
    if inspect.isgeneratorfunction(tool.function) or inspect.isasyncgenfunction(tool.function):
        raise InputError(f'The tool "{tool.name}" is a generator. Return a list instead.')
    try:
        return inspect.signature(tool.function, eval_str=True)
    except Exception as error:  # An annotation in quotes is any expression.
        raise InputError(f'The signature of the tool "{tool.name}" cannot be read: {error}') from None


def _result_of(tool: Tool, signature: inspect.Signature) -> str:
    notes = get_args(signature.return_annotation)[1:] if get_origin(signature.return_annotation) is Annotated else ()
    return next((note for note in notes if isinstance(note, str) and note.isidentifier()), tool.name)


def _source(tool: Tool, signature: inspect.Signature, results: Collection[str]) -> Source:
    gives, needs, arguments = _result_of(tool, signature), {}, {}
    for name, parameter in signature.parameters.items():
        annotation, default = parameter.annotation, parameter.default
        if name == KEY or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.kind == parameter.POSITIONAL_ONLY:
            raise InputError(f'The tool "{tool.name}" must take "{name}" by name. Remove the "/".')
        if annotation is _EMPTY and isinstance(default, _SIMPLE) and default is not None:
            annotation = type(default)
        if name in results and name != gives:
            needs[name] = Any if annotation is _EMPTY else annotation
        elif _is_simple(annotation):
            arguments[name] = Argument(annotation, default)
        elif default is _EMPTY:
            raise InputError(
                f'The tool "{tool.name}" needs "{name}", which no tool gives{suggestion(name, sorted(results)) or "."} '
                f'If the request is to give it, annotate it with a simple type, as in "{name}: str".'
            )
    summary = " ".join((inspect.getdoc(tool.function) or "").split("\n\n")[0].split())
    return Source(tool, gives, summary, needs, arguments, KEY in signature.parameters)


def _is_simple(annotation: Any) -> bool:
    """A model may copy a value from the request. It must never be left to make up a table."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _is_simple(parts[0])
    if origin in (Union, types.UnionType, list):
        return bool(parts) and all(map(_is_simple, parts))
    return origin is Literal or (isinstance(annotation, type) and issubclass(annotation, _SIMPLE))


def _is_choice(annotation: Any) -> bool:
    if get_origin(annotation) is None:
        return isinstance(annotation, type) and issubclass(annotation, bool | Enum)
    return get_origin(annotation) is Literal or any(map(_is_choice, get_args(annotation)))


def _converted(value: Any, annotation: Any) -> Any:
    try:
        adapter = TypeAdapter(annotation)
    except PydanticUserError:
        return json.loads(json.dumps(value))
    return adapter.validate_json(json.dumps(value))


def _say_argument(name: str, argument: Argument) -> str:
    if argument.is_required:
        return f"{name}: {_say_type(argument.annotation)}"
    default = "" if argument.default is None else f" = {json.dumps(_as_json(argument.default), ensure_ascii=False)}"
    return f"{name}?: {_say_type(argument.annotation)}{default}"


def _as_json(value: Any) -> Any:
    return storable(value.value if isinstance(value, Enum) else value)


def _say_type(annotation: Any) -> str:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        notes = [note if isinstance(note, str) else getattr(note, "description", None) for note in parts[1:]]
        return _say_type(parts[0]) + "".join(f" ({note})" for note in notes if note)
    if origin is list:
        return f"list of {_say_type(parts[0])}"
    if origin is Literal or (origin is None and issubclass(annotation, Enum)):
        return "|".join(json.dumps(_as_json(each), ensure_ascii=False) for each in parts or annotation)
    return "|".join(_say_type(part) for part in parts if part is not types.NoneType) or annotation.__name__
