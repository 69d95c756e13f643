"""Turn a task typed in prose into a plan that is proven to work."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from llmp.api import (
        ask,
        check,
        compare,
        draft_domain,
        load,
        plan,
        repair,
        resume,
        revise,
        run,
        runs,
        save,
        solve,
        translate,
        validate,
    )
    from llmp.async_api import aplan, aresume, arun
    from llmp.errors import InputError, Issue, LlmpError, StepFailed, UnavailableError
    from llmp.execution.records import Event, Run
    from llmp.execution.tools import Tools
    from llmp.llm.choice import open_model
    from llmp.llm.profile import ModelProfile
    from llmp.llm.protocol import Message, Model, Reply, Request
    from llmp.pddl.model import PlanStep
    from llmp.results import Result, Step
    from llmp.solving.protocol import Backend, Limits, Outcome

__version__ = "0.1.0"

__all__ = [
    "Backend",
    "Event",
    "InputError",
    "Issue",
    "Limits",
    "LlmpError",
    "Message",
    "Model",
    "ModelProfile",
    "Outcome",
    "PlanStep",
    "Reply",
    "Request",
    "Result",
    "Run",
    "Step",
    "StepFailed",
    "Tools",
    "UnavailableError",
    "aplan",
    "aresume",
    "arun",
    "ask",
    "check",
    "compare",
    "draft_domain",
    "load",
    "open_model",
    "plan",
    "repair",
    "resume",
    "revise",
    "run",
    "runs",
    "save",
    "solve",
    "translate",
    "validate",
]

# Every command imports this package, and most need little of it.
_HOMES = (
    "api",
    "async_api",
    "errors",
    "execution.records",
    "execution.tools",
    "llm.choice",
    "llm.profile",
    "llm.protocol",
    "pddl.model",
    "results",
    "solving.protocol",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'llmp' has no attribute '{name}'")
        homes = (vars(import_module(f"llmp.{home}")) for home in _HOMES)
        return globals().setdefault(name, next(home[name] for home in homes if name in home))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
