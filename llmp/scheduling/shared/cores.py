"""Find a few sentences that conflict by themselves."""

import time
from collections.abc import Callable, Sequence

from llmp.domain.statements import Passage

_MAX_CITED_SENTENCES = 20


def shrink(
    passages: list[Passage], still_conflicts: Callable[[Sequence[Passage]], bool], deadline: float
) -> tuple[list[Passage], bool]:
    """Drop ever smaller runs of sentences, and then single ones until none can go. False if time ran out first."""
    size = len(passages)
    while True:
        size, start, before = (size + 1) // 2, 0, len(passages)
        while start < len(passages):
            if time.monotonic() > deadline:
                return passages, False
            rest = passages[:start] + passages[start + size :]
            if still_conflicts(rest):
                passages = rest
            else:
                start += size
        if size <= 1 and len(passages) == before:
            return passages, True


def cite(passages: Sequence[Passage]) -> str:
    cited = [f'"{each.sentence}"' for each in passages[:_MAX_CITED_SENTENCES]]
    return " ".join([*cited, *([f"and {len(passages) - len(cited)} more"] if len(passages) > len(cited) else [])])


def say_conflict(core: Sequence[Passage], is_thorough: bool) -> str:
    caveat = "" if is_thorough else " (fewer may do: there was no time to try them all)"
    return f"These cannot all hold{caveat}: {cite(core)}"
