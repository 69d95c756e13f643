"""Turn a task typed in prose into a plan that is proven to work."""

from llmp.api import check, plan, solve, translate, validate
from llmp.errors import InputError, Issue, LlmpError, UnavailableError
from llmp.results import Result, Step

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "Issue",
    "LlmpError",
    "Result",
    "Step",
    "UnavailableError",
    "check",
    "plan",
    "solve",
    "translate",
    "validate",
]
