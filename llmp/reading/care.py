"""The kinds of extra work that a reading can get, and the one budget that they share."""

import os
from dataclasses import dataclass

from llmp.errors import InputError
from llmp.llm.protocol import Model, Reply, Request

KINDS = ("think", "vote", "search", "parts", "critic", "lessons")
_DEFAULT = "none"
_LEAST_EXTRA_TOKENS = 300


def parse_care(text: str | None) -> frozenset[str]:
    words = (text or os.environ.get("LLMP_CARE") or _DEFAULT).casefold().replace(",", " ").split()
    if unknown := set(words) - {*KINDS, "none", "all"}:
        raise InputError(f'There is no kind of care called "{min(unknown)}". Use none, all, or {", ".join(KINDS)}.')
    return frozenset(KINDS if "all" in words else set(words) - {"none"})


@dataclass
class Budget:
    """The model, counting what it writes. After the first pass, it may write as much again."""

    model: Model
    _written: int = 0
    _limit: int = 0

    def end_first_pass(self) -> None:
        self._limit = self._written + max(self._written, _LEAST_EXTRA_TOKENS)

    def may_spend(self) -> bool:
        return self._written < self._limit

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def takes_grammar(self) -> bool:
        return self.model.takes_grammar

    def complete(self, request: Request) -> Reply:
        reply = self.model.complete(request)
        self._written += reply.completion_tokens
        return reply

    def close(self) -> None:
        self.model.close()
