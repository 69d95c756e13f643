"""Turn a task typed in prose into a plan that is proven to work."""

from llmp.api import check, plan, resume, run, runs, solve, translate, validate
from llmp.errors import InputError, Issue, LlmpError, UnavailableError
from llmp.execution.records import Event, Run
from llmp.execution.tools import Tools
from llmp.results import Result, Step

__version__ = "0.1.0"

__all__ = [
    "Event",
    "InputError",
    "Issue",
    "LlmpError",
    "Result",
    "Run",
    "Step",
    "Tools",
    "UnavailableError",
    "check",
    "plan",
    "resume",
    "run",
    "runs",
    "solve",
    "translate",
    "validate",
]
