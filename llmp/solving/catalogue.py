"""The backends that llmp knows by name. Adding one takes one entry in `ENTRIES`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from shutil import which
from typing import Literal, get_args

from llmp.pddl.model import Domain, Problem
from llmp.solving.protocol import Feature
from llmp.solving.searches import Job, Search

FEATURES: tuple[Feature, ...] = get_args(Feature)
_LOGIC: tuple[Feature, ...] = ("negative-conditions", "equality", "disjunctions", "quantifiers", "conditional-effects")
_CLASSICAL: tuple[Feature, ...] = (*_LOGIC, "derived-predicates", "action-costs")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A backend that is loaded only when used.

    `load` names, as `module:function`, a function from a Job to its searches; `as_search` makes one from a Backend.
    With no backend named, llmp races the `first` entries that fit, then tries each `fallback` in turn. An entry with
    `recognises` takes only the problems that this accepts, and is tried before all others on those.
    With `back_to_back`, any backend's plan for those problems may start an action at the very time that another ends.
    """

    name: str
    summary: str
    supports: tuple[Feature, ...]
    load: str
    package: str
    install: str
    program: str | None = None
    role: Literal["first", "fallback", "named"] = "named"
    recognises: Callable[[Domain, Problem], bool] | None = None
    back_to_back: bool = False

    @property
    def installed(self) -> bool:
        return find_spec(self.package) is not None and (self.program is None or which(self.program) is not None)

    def searches(self, job: Job) -> list[Search]:
        module, function = self.load.split(":")
        return [replace(search, backend=self.name) for search in getattr(import_module(module), function)(job)]


ENTRIES = (
    Entry(
        name="fast-downward",
        summary="Heuristic search: a quick plan first, then a proof of the best",
        supports=_CLASSICAL,
        load="llmp.solving.downward:fast_downward",
        package="up_fast_downward",
        install="pip install up-fast-downward (there is no build for Linux on arm)",
        role="first",
    ),
    Entry(
        name="fast-downward-opt",
        summary="A* search: only proven best plans",
        supports=_CLASSICAL,
        load="llmp.solving.downward:fast_downward_optimal",
        package="up_fast_downward",
        install="pip install up-fast-downward (there is no build for Linux on arm)",
    ),
    Entry(
        name="symk",
        summary="Symbolic search: proven best plans, strong where there are dead ends",
        supports=_CLASSICAL,
        load="llmp.solving.downward:symk",
        package="up_symk",
        install="pip install up-symk",
        role="first",
    ),
    Entry(
        name="enhsp",
        summary="Heuristic search with numbers",
        supports=(*_LOGIC, "action-costs", "numeric-fluents"),
        load="llmp.solving.enhsp:searches",
        package="up_enhsp",
        program="java",
        install="pip install up-enhsp, and install Java 17 or later",
        role="fallback",
    ),
    Entry(
        name="pyperplan",
        summary="Pure Python: slow, and runs anywhere",
        supports=("negative-conditions", "equality", "action-costs"),
        load="llmp.solving.pyperplan:searches",
        package="pyperplan",
        install="pip install up-pyperplan",
        role="fallback",
    ),
    Entry(
        name="exhaustive",
        summary="Tries every state in exact arithmetic: for small problems only",
        supports=(*_CLASSICAL, "numeric-fluents"),
        load="llmp.solving.exhaustive:searches",
        package="llmp",
        install="part of llmp",
        role="fallback",
    ),
)


@dataclass(frozen=True, kw_only=True)
class BackendInfo:
    """`supports` lists features beyond typed STRIPS."""

    name: str
    installed: bool
    supports: tuple[str, ...]
    install: str
    summary: str


def describe_backends(specialists: Sequence[Entry] = ()) -> list[BackendInfo]:
    """Every backend that llmp knows. Any other installed unified-planning engine can be named too."""
    return [
        BackendInfo(name=e.name, installed=e.installed, supports=e.supports, install=e.install, summary=e.summary)
        for e in (*specialists, *ENTRIES)
    ]
