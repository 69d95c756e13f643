"""The one loop: the model proposes, code checks, and the faults go back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from llmp.llm.protocol import Message, Model
from llmp.llm.structured import Answer, ask_json

ROUNDS = 4
_MOST_FAULTS = 30
_MOST_TOKENS = 12_000

T = TypeVar("T")


@dataclass(frozen=True)
class Attempt(Generic[T]):
    """`shown` is the work as the model is to see it next. With no `faults`, the loop ends."""

    value: T
    shown: str
    faults: Sequence[str]


def refine(
    model: Model,
    instructions: str,
    brief: str,
    shape: type[Answer],
    start: Attempt[T],
    take: Callable[[T, Answer], Attempt[T]],
    progress: Callable[[str], None],
) -> Attempt[T]:
    """Each round is one message that holds all there is to know, so no server can drop a part of it."""
    attempt = start
    for number in range(1, ROUNDS + 1):
        progress(f"Asking the model (round {number} of at most {ROUNDS})")
        faults = [f"- {fault}" for fault in attempt.faults[:_MOST_FAULTS]]
        if left_out := len(attempt.faults[_MOST_FAULTS:]):
            faults.append(f"- and {left_out} more")
        parts = [brief, attempt.shown, "\n".join(["The checks found:", *faults]) if faults else ""]
        messages = [Message("system", instructions), Message("user", "\n\n".join(filter(None, parts)))]
        attempt = take(attempt.value, ask_json(model, messages, shape, max_tokens=_MOST_TOKENS))
        if not attempt.faults:
            break
    return attempt
