"""The backends that llmp knows by name. Adding one takes one entry in `ENTRIES`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from shutil import which
from typing import Literal, get_args

from llmp.pddl.model import Domain, Problem
from llmp.solving.features import Profile
from llmp.solving.planners import downward, piecewise
from llmp.solving.protocol import Feature
from llmp.solving.searches import Job, Search

FEATURES: tuple[Feature, ...] = get_args(Feature)
_LOGIC: tuple[Feature, ...] = ("negative-conditions", "equality", "disjunctions", "quantifiers", "conditional-effects")
_CLASSICAL: tuple[Feature, ...] = (*_LOGIC, "derived-predicates", "action-costs")
_TIME: tuple[Feature, ...] = ("durative-actions", "timed-literals")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A backend that llmp knows by name. `searches` gives its ways to search; `as_search` makes one from a Backend.

    With no backend named, llmp races the entries that fit, a `role` at a time: before, first, fallback. An entry with
    `recognises` takes only the problems that this accepts, and no other is tried on those. Since it takes no
    ordinary task, it has a `trial`, which fails if the planner cannot run. An entry with `only_with` takes only the
    problems that use one of those features, and any entry only those that it `suits`.
    With `back_to_back`, any backend's plan for those problems may start an action at the very time that another ends.
    """

    name: str
    summary: str
    supports: tuple[Feature, ...]
    searches: Callable[[Job], list[Search]]
    package: str
    install: str
    program: str | None = None
    role: Literal["before", "first", "fallback", "named"] = "named"
    only_with: tuple[Feature, ...] = ()
    suits: Callable[[Domain, Problem], bool] = lambda domain, problem: True
    recognises: Callable[[Domain, Problem], bool] | None = None
    trial: Callable[[], object] | None = None
    back_to_back: bool = False

    @property
    def installed(self) -> bool:
        return find_spec(self.package) is not None and (self.program is None or which(self.program) is not None)

    def takes(self, domain: Domain, problem: Problem, profile: Profile) -> bool:
        if self.recognises:
            return self.recognises(domain, problem)
        if self.only_with and profile.features.isdisjoint(self.only_with):
            return False
        return profile.features <= set(self.supports) and self.suits(domain, problem)

    def named_searches(self, job: Job) -> list[Search]:
        return [replace(search, backend=self.name) for search in self.searches(job)]


def _on_demand(planner: str) -> Callable[[Job], list[Search]]:
    """Most problems need none of these planners, and a small one takes less time to solve than they take to import."""
    return lambda job: import_module(f"llmp.solving.planners.{planner}").searches(job)


ENTRIES = (
    Entry(
        name="fast-downward",
        summary="Heuristic search: a quick plan first, then a proof of the best",
        supports=_CLASSICAL,
        searches=downward.fast_downward,
        package="up_fast_downward",
        install="pip install up-fast-downward (there is no build for Linux on arm)",
        role="first",
    ),
    Entry(
        name="fast-downward-opt",
        summary="A* search: only proven best plans",
        supports=_CLASSICAL,
        searches=downward.fast_downward_optimal,
        package="up_fast_downward",
        install="pip install up-fast-downward (there is no build for Linux on arm)",
    ),
    Entry(
        name="symk",
        summary="Symbolic search: proven best plans, strong where there are dead ends",
        supports=_CLASSICAL,
        searches=downward.symk,
        package="up_symk",
        install="pip install 'up-symk==1.7.*' (there is no build for Windows, or for Linux on arm)",
        role="first",
    ),
    Entry(
        name="enhsp",
        summary="Heuristic search with numbers",
        supports=(*_LOGIC, "action-costs", "numeric-fluents"),
        searches=_on_demand("enhsp"),
        package="up_enhsp",
        program="java",
        install="pip install up-enhsp, and install Java 17 or later",
        role="fallback",
    ),
    Entry(
        name="lpg",
        summary="Local search with time and numbers: quick plans, and no proofs. It takes no `when` in an effect",
        supports=FEATURES,
        searches=_on_demand("lpg"),
        package="up_lpg",
        install="pip install 'llmp[lpg]' (for Linux and Windows on x86; see its licence)",
        role="fallback",
        only_with=("numeric-fluents", *_TIME),
    ),
    Entry(
        name="aries",
        summary="Constraint solving with time: finds plans whose steps must overlap",
        supports=(*_LOGIC, "action-costs", "numeric-fluents", *_TIME),
        searches=_on_demand("aries"),
        package="up_aries",
        install="pip install 'llmp[aries]' (there is no build for Linux on arm)",
        role="fallback",
        only_with=_TIME,
    ),
    Entry(
        name="sequential",
        summary="Plans a timed task one step at a time, then starts each step as early as it can",
        supports=FEATURES,
        searches=_on_demand("sequential"),
        package="llmp",
        install="part of llmp",
        role="fallback",
        only_with=_TIME,
    ),
    Entry(
        name="piecewise",
        summary="For goals about 50 or more separate things: has the others solve a part at a time",
        supports=(*_CLASSICAL, "numeric-fluents"),
        searches=piecewise.searches,
        package="llmp",
        install="part of llmp",
        role="before",
        suits=piecewise.suits,
    ),
    Entry(
        name="pyperplan",
        summary="Pure Python: slow, and runs anywhere",
        supports=("negative-conditions", "equality", "action-costs"),
        searches=_on_demand("pyperplan"),
        package="pyperplan",
        install="pip install up-pyperplan",
        role="fallback",
    ),
    Entry(
        name="exhaustive",
        summary="Tries every state in exact arithmetic: for small problems only",
        supports=(*_CLASSICAL, "numeric-fluents"),
        searches=_on_demand("exhaustive"),
        package="llmp",
        install="part of llmp",
        role="fallback",
    ),
)
