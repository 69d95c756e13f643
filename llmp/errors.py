"""Exceptions, which mean that no answer was possible, and faults, which are part of an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


class LlmpError(Exception):
    """No answer was possible. The message is written for the user."""


class InputError(LlmpError):
    """Bad usage, or input that cannot be read."""


class UnavailableError(LlmpError):
    """The model or the backend cannot be reached, or gave nothing usable."""


class StepFailed(Exception):
    """Raised by a tool to say that nothing happened, so that its step may be tried again."""


@dataclass(frozen=True, kw_only=True)
class Issue:
    """One fault in a file, a plan or a reading. Lines, columns and steps count from 1."""

    severity: Literal["error", "warning"] = "error"
    code: str
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    step: int | None = None


def has_errors(issues: Iterable[Issue]) -> bool:
    return any(issue.severity == "error" for issue in issues)
