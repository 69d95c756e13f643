"""The `[tables]` of `domain.toml`: which headings give which statements."""

import re
from dataclasses import dataclass, field
from typing import Annotated

from llmp.domain.schemas import checked_by, not_empty, one_or_more
from llmp.domain.values import VALUE_KINDS

ANY_HEADING = "*"
HOLE = re.compile(r"\{([\w-]+)\}")

_HOLDS = ("name", "names", "rows", "id", "order", "flag", "text", *VALUE_KINDS)


def _known_kind(holds: str) -> str:
    if holds not in _HOLDS:
        raise ValueError(f"it should be one of {', '.join(_HOLDS)}")
    return holds


_Kind = Annotated[str, checked_by(_known_kind)]
_Wordings = Annotated[list[str], one_or_more]


@dataclass(frozen=True, kw_only=True)
class Column:
    """A filled cell gives the first statement of `say` whose `{column}` holes can all be filled from its row.

    `either` stands in for a cell such as "Ana or Ben", and `again` where an earlier row said this of the same names.
    """

    headings: Annotated[list[str], not_empty]
    holds: _Kind = "name"
    heading_holds: _Kind = "name"
    required: bool = False
    unique: bool = False
    say: _Wordings = field(default_factory=list)
    either: _Wordings = field(default_factory=list)
    again: str = ""


def _checked(table: dict[str, Column]) -> dict[str, Column]:
    for key, column in table.items():
        for wording in (*column.say, *column.either, column.again):
            if unknown := set(HOLE.findall(wording)) - {*table, "heading"}:
                raise ValueError(f"{key} has the hole {{{min(unknown)}}}, which is no column of this table")
        if column.again and any(set(HOLE.findall(column.again)) - set(HOLE.findall(each)) for each in column.say):
            raise ValueError(f"the again of {key} has a hole that its say lacks")
    return table


Table = Annotated[dict[str, Column], not_empty, checked_by(_checked)]
"""The first column names the row."""
