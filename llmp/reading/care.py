"""The kinds of extra work that a reading can get."""

import os

from llmp.errors import InputError

KINDS = ("think", "vote", "search", "parts", "critic", "lessons")
_DEFAULT = "none"


def parse_care(text: str | None) -> frozenset[str]:
    words = (text or os.environ.get("LLMP_CARE") or _DEFAULT).casefold().replace(",", " ").split()
    if unknown := set(words) - {*KINDS, "none", "all"}:
        raise InputError(f'There is no kind of care called "{min(unknown)}". Use none, all, or {", ".join(KINDS)}.')
    return frozenset(KINDS if "all" in words else set(words) - {"none"})
