"""The kinds of value that a slot can hold. The model copies a value's words, and code converts them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from llmp.domain.numbers import NUMBER, whole_number
from llmp.domain.words import HAN

Term = int | str | tuple["Term", ...]
"""A value as the rules see it."""


@dataclass(frozen=True)
class ValueKind:
    """`find` gives the span of each value in a sentence. `parse` gives None for words that are no such value."""

    find: Callable[[str], list[tuple[int, int]]]
    parse: Callable[[str], Term | None]


_LONE_NUMBER = re.compile(rf"(?<![^\W{HAN}])(?<![\w][.:-]){NUMBER}(?![^\W{HAN}]|[.:]\d)", re.IGNORECASE)

VALUE_KINDS: Mapping[str, ValueKind] = {
    "count": ValueKind(lambda text: [found.span() for found in _LONE_NUMBER.finditer(text)], whole_number),
}
