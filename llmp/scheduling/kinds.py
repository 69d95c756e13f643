"""The seam to scheduling. A domain folder selects a kind of schedule by the PDDL model that it points at."""

from collections.abc import Collection, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from llmp.domain.forms import Statement
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.pddl import validator
from llmp.pddl.model import Domain, Number, PlanStep, Problem
from llmp.pddl.verdicts import Verdict
from llmp.results import Step
from llmp.scheduling.timetable import Timetable
from llmp.solving import catalogue, solver
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.searches import Job, Search

if TYPE_CHECKING:
    from llmp.domain.building import Draft

_ACTIVITIES = ("llmp-scheduling", "llmp-flexible-scheduling")
_ROUNDS = "llmp-rounds"
_MODELLED = {"llmp-rota": "rota", _ROUNDS: "rounds", "llmp-trip": "trip"}


class Kind(Protocol):
    """What a kind of schedule provides, as the functions of its module `kind` or as its `KIND`."""

    def searches(self, job: Job) -> list[Search]: ...

    def lay_out(self, scene: Scene, plan: Sequence[PlanStep]) -> tuple[Timetable, list[Step]]: ...

    def without_wishes(
        self, scene: Scene, passages: Sequence[Passage], seconds: float
    ) -> tuple["Draft", list[Statement]] | None:
        """The task less the wishes that cannot be met, and those wishes."""

    def conflicts(self, scene: Scene, passages: Sequence[Passage], seconds: float) -> list[str]:
        """Why there is no schedule, in the user's sentences."""

    def remainder(
        self,
        problem: Problem,
        clock: Number,
        started: Sequence[PlanStep],
        bans: Collection[tuple[str, ...]],
        allowed: Collection[str],
        planned: Sequence[PlanStep] = (),
    ) -> tuple[Problem, tuple[PlanStep, ...]]:
        """What is left to schedule, and the steps in it that only hold what started steps still hold."""

    def closest(
        self,
        scene: Scene,
        before: Scene,
        plan: Sequence[PlanStep],
        limits: Limits,
        *,
        started: Collection[PlanStep] = (),
        now: int | None = None,
        avoid: Collection[PlanStep] = (),
    ) -> Outcome:
        """The schedule that changes the fewest steps of a plan for `before`. `optimal` says that this is proven.

        `started` steps stay as they are, no other starts before `now`, and those to `avoid` may not stay.
        """


def kind_of(domain: Domain) -> Kind | None:
    if domain.name in _ACTIVITIES:
        from llmp.scheduling.activities import kind

        return kind
    if domain.name in _MODELLED:
        return cast(Kind, import_module(f"llmp.scheduling.{_MODELLED[domain.name]}.kind").KIND)
    return None


def validate(domain: Domain, problem: Problem, steps: Sequence[PlanStep], file: str | None = None) -> Verdict:
    """In a timetable, one step may start at the very time that another ends."""
    return validator.validate(domain, problem, steps, file, back_to_back=kind_of(domain) is not None)


def searches(job: Job) -> list[Search]:
    kind = kind_of(job.domain)
    return kind.searches(job) if kind else []


def _load_cpsat() -> None:
    from llmp.scheduling.shared.sat import cp_model

    cp_model.CpSolver().solve(cp_model.CpModel())


def _load_pyvrp() -> None:
    import_module("pyvrp")


BACKENDS = (
    catalogue.Entry(
        name="cpsat",
        summary="Constraint solving, for llmp's scheduling domains only: proven best timetables",
        supports=catalogue.FEATURES,
        searches=searches,
        package="ortools",
        install="pip install ortools",
        recognises=lambda domain, problem: domain.name in {*_ACTIVITIES, *_MODELLED} - {_ROUNDS},
        back_to_back=True,
        trial=_load_cpsat,
    ),
    catalogue.Entry(
        name="pyvrp",
        summary="Vehicle routing, for llmp's domain rounds only: short routes, proven best for small tasks",
        supports=catalogue.FEATURES,
        searches=searches,
        package="pyvrp",
        install="pip install pyvrp",
        recognises=lambda domain, problem: domain.name == _ROUNDS,
        back_to_back=True,
        trial=_load_pyvrp,
    ),
)


def solve(domain: Domain, problem: Problem, **options: Any) -> Outcome:
    """As `solver.solve`, with the backends for schedules too."""
    return solver.solve(domain, problem, specialists=BACKENDS, **options)
