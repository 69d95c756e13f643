"""Domains, problems and plans as plain values.

Every name is in lower case. A term that starts with `?` is a variable; any other term is an object.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal, TypeVar, dataclass_transform

Fact = tuple[str, ...]
"""A ground atom or fluent: its name, then its objects, as in `("on", "a", "b")`."""

Number = int | Fraction

Places = Mapping[tuple[str, ...], tuple[int, int]]
"""The line and column at which things were first written. Empty for values that came from no file."""

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _value(cls: type[T]) -> type[T]:
    """Frozen only for the type checker, since each method that is generated slows every command's start."""
    cls.__doc__ = cls.__doc__ or cls.__name__
    cls.__repr__ = _shown  # type: ignore[method-assign]
    return dataclass(repr=False, unsafe_hash=True, slots=True)(cls)


def _shown(value: Any) -> str:
    return f"{type(value).__name__}({', '.join(repr(getattr(value, each.name)) for each in fields(value))})"


@_value
class Parameter:
    """A variable. It has several types where the file says `either`."""

    name: str
    types: tuple[str, ...] = ("object",)


@_value
class Fluent:
    """A function's value. `?duration` and `total-time` are fluents without terms.

    In a metric, the one term of `is-violated` is the name of a preference.
    """

    function: str
    terms: tuple[str, ...] = ()


@_value
class Arithmetic:
    operator: Literal["+", "-", "*", "/"]
    operands: tuple[Expression, ...]


Expression = Number | Fluent | Arithmetic


@_value
class Atom:
    """A predicate applied to terms. Equality of objects is the predicate `=`."""

    predicate: str
    terms: tuple[str, ...] = ()


@_value
class Not:
    part: Formula


@_value
class And:
    """With no parts, this is true."""

    parts: tuple[Formula, ...] = ()


@_value
class Or:
    """With no parts, this is false."""

    parts: tuple[Formula, ...] = ()


@_value
class Imply:
    condition: Formula
    consequence: Formula


@_value
class Exists:
    parameters: tuple[Parameter, ...]
    part: Formula


@_value
class Forall:
    parameters: tuple[Parameter, ...]
    part: Formula


@_value
class Comparison:
    operator: Literal["<", "<=", "=", ">=", ">"]
    left: Expression
    right: Expression


Formula = Atom | Not | And | Or | Imply | Exists | Forall | Comparison

TRUE = And()


@_value
class Add:
    atom: Atom


@_value
class Delete:
    atom: Atom


@_value
class Update:
    operator: Literal["assign", "increase", "decrease", "scale-up", "scale-down"]
    fluent: Fluent
    value: Expression


@_value
class Effect:
    """One change, made for every binding of `parameters` under which `condition` holds before the action."""

    change: Add | Delete | Update
    condition: Formula = TRUE
    parameters: tuple[Parameter, ...] = ()


Modality = Literal[
    "at end",
    "always",
    "sometime",
    "at-most-once",
    "at-most-times",
    "sometime-before",
    "sometime-after",
    "within",
    "always-within",
    "hold-during",
    "hold-after",
]


@_value
class Constraint:
    """`(operator NUMBERS CONDITIONS)`, a PDDL 3 rule on a plan's states, for every binding of `parameters`.

    `(sometime-before A B)` has B before A, and `(sometime-after A B)` has B after A. `(at-most-times N A)` is llmp's
    own: A holds in at most N separate stretches. Messages quote `wording`, if there is any, in place of the PDDL.
    """

    operator: Modality
    conditions: tuple[Formula, ...]
    numbers: tuple[Number, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    wording: str = field(default="", compare=False)


@_value
class StepLimit:
    """`(at-most-steps MOST PATTERNS)`, llmp's own: at most so many steps match, for every binding of `parameters`.

    A pattern is an action's name and a term for each of its parameters. A variable that is not one of `parameters`
    matches any object. A step that matches several patterns counts once.
    With `is_floor`, this is `at-least-steps`, and `most` is the fewest.
    """

    most: int
    patterns: tuple[Atom, ...]
    parameters: tuple[Parameter, ...] = ()
    wording: str = field(default="", compare=False)
    is_floor: bool = False

    @property
    def operator(self) -> str:
        return "at-least-steps" if self.is_floor else "at-most-steps"


PlanRule = Constraint | StepLimit


@_value
class Preference:
    """Violated once for each binding of `parameters` under which a part is broken. A soft goal is one `at end`."""

    name: str
    parts: tuple[PlanRule, ...]
    parameters: tuple[Parameter, ...] = ()


@_value
class SoftCondition:
    """A preference of an action: each step violates it once for each binding under which the condition is false."""

    name: str
    condition: Formula
    parameters: tuple[Parameter, ...] = ()
    moment: str = "at start"


@_value
class Action:
    name: str
    parameters: tuple[Parameter, ...]
    precondition: Formula
    effects: tuple[Effect, ...]
    preferences: tuple[SoftCondition, ...] = ()


@_value
class DurativeAction:
    """A PDDL 2.1 action. `duration` compares the fluent `?duration` with expressions."""

    name: str
    parameters: tuple[Parameter, ...]
    duration: Formula
    at_start: Formula
    over_all: Formula
    at_end: Formula
    start_effects: tuple[Effect, ...]
    end_effects: tuple[Effect, ...]
    preferences: tuple[SoftCondition, ...] = ()


@_value
class Axiom:
    """One rule of a derived predicate."""

    predicate: str
    parameters: tuple[Parameter, ...]
    body: Formula


@dataclass(frozen=True, kw_only=True)
class Domain:
    """`types` maps each type to its parents, and always holds `object`. `constants` maps each to its types.

    `places` has the keys `("action", name)`, `("predicate", name)` and `("object", name)`. `faulty` holds the
    `(kind, name)` of whatever the file failed to declare properly, so that problems are not blamed for using it.
    """

    name: str
    requirements: tuple[str, ...] = ()
    types: Mapping[str, tuple[str, ...]] = field(default_factory=lambda: {"object": ()})
    constants: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    predicates: Mapping[str, tuple[Parameter, ...]] = field(default_factory=dict)
    functions: Mapping[str, tuple[Parameter, ...]] = field(default_factory=dict)
    actions: Mapping[str, Action] = field(default_factory=dict)
    durative_actions: Mapping[str, DurativeAction] = field(default_factory=dict)
    axioms: tuple[Axiom, ...] = ()
    constraints: tuple[PlanRule, ...] = ()
    preferences: tuple[Preference, ...] = ()
    places: Places = field(default_factory=dict, compare=False, repr=False)
    faulty: frozenset[tuple[str, str]] = field(default=frozenset(), compare=False, repr=False)

    @property
    def is_own_model(self) -> bool:
        """One of the models behind llmp's schedules and workflows, which have solvers and semantics of their own."""
        return self.name.startswith("llmp-")

    def ancestors(self, type_name: str) -> set[str]:
        """The type itself and every type above it."""
        found, pending = {"object"}, [type_name]
        while pending:
            current = pending.pop()
            if current not in found:
                found.add(current)
                pending.extend(self.types.get(current, ()))
        return found


@_value
class TimedLiteral:
    time: Number
    fact: Fact
    holds: bool


@_value
class Metric:
    direction: Literal["minimize", "maximize"]
    expression: Expression


@dataclass(frozen=True, kw_only=True)
class Problem:
    """`objects` maps each object to its types, and leaves out the domain's constants.

    `places` has the keys `("object", name)`, `("init", *fact)`, `("goal", *fact)`, and for the sections themselves
    `("init",)` and `("goal",)`.
    """

    name: str
    domain_name: str
    objects: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    facts: frozenset[Fact] = frozenset()
    values: Mapping[Fact, Number] = field(default_factory=dict)
    timed_literals: tuple[TimedLiteral, ...] = ()
    goal: Formula = TRUE
    constraints: tuple[PlanRule, ...] = ()
    preferences: tuple[Preference, ...] = ()
    metric: Metric | None = None
    places: Places = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class PlanStep:
    """A ground action. Only timed plans have `start` and `duration`; `line` is its place in a plan file."""

    action: str
    args: tuple[str, ...] = ()
    start: Number | None = None
    duration: Number | None = None
    line: int | None = field(default=None, compare=False)

    @property
    def end(self) -> Number:
        return (self.start or 0) + (self.duration or 0)
