"""The seam between llmp and a language model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True, kw_only=True)
class Request:
    """One call. `grammar` (GBNF) and `schema` are aids that a server may ignore, so callers check every reply.

    The first `fixed_messages` messages are the same for every task, so an engine may keep its work on them.
    A model that takes grammars adds one line to a last message that is its own.
    """

    messages: tuple[Message, ...]
    max_tokens: int
    grammar: str | None = None
    schema: Mapping[str, Any] | None = None
    temperature: float = 0.0
    seed: int = 0
    fixed_messages: int = 0

    def sampled(self, seed: int | None) -> "Request":
        """With a seed, the request for another reply than the likeliest."""
        return self if seed is None else replace(self, temperature=0.8, seed=seed)


@dataclass(frozen=True, kw_only=True)
class Reply:
    """`prompt_tokens` counts those that were processed, not those reused. A reply that is `cut_off` is incomplete.

    `confidence` is the probability of the reply's least likely token, where the engine reports it.
    """

    text: str
    cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    confidence: float | None = None


class Model(Protocol):
    """It may also have a `profile`, which says what it can be trusted with: see `profile_of`."""

    @property
    def name(self) -> str: ...

    @property
    def takes_grammar(self) -> bool:
        """Whether replies are held to `Request.grammar`."""

    def complete(self, request: Request) -> Reply:
        """Raises UnavailableError when no reply can be had."""

    def close(self) -> None: ...
