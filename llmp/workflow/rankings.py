"""Check who a text says has the most or the least, which a small model gets wrong with every figure right."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from llmp.language.words import mentioned

Ranking = Mapping[str, float]

_EXTREME = re.compile(
    r"(?<!\bat )(?<!second )(?<!second-)(?<!third )(?<!third-)(?<!next )"
    r"\b(?:(?P<top>most|highest|largest|biggest|greatest)|least|fewest|lowest|smallest)\b(?! (?:of|recent))",
    re.IGNORECASE,
)


def is_name(value: Any) -> bool:
    """Text with a capital is taken for a name. A field such as "total" may be put in any words."""
    return isinstance(value, str) and value != value.lower()


def rankings_in(output: Any) -> Iterator[Ranking]:
    """Each column of numbers in the output, by the names of its rows."""
    if not isinstance(output, Mapping | list):
        return
    columns: dict[Any, dict[str, float]] = defaultdict(dict)
    for key, row in _cells(output):
        names = [each for each in [key, *(cell for _, cell in _cells(row))] if is_name(each)]
        for column, cell in _cells(row) or [(None, row)]:
            if isinstance(cell, int | float) and not isinstance(cell, bool):
                columns[column].update(dict.fromkeys(names, cell))
        yield from rankings_in(row)
    yield from (column for column in columns.values() if len(set(column.values())) > 1)


def misranked(clause: str, rankings: Sequence[Ranking]) -> str | None:
    """The fault, if the clause calls a row the highest or lowest, and it is so in no column."""
    if not (claim := _EXTREME.search(clause)):
        return None
    fault, best = None, max if claim["top"] else min
    for ranking in rankings:
        if names := mentioned(clause, ranking):
            leader = best(ranking, key=ranking.__getitem__)
            if any(ranking[name] == ranking[leader] for name in names):
                return None
            fault = f'"{claim[0]}" is true of {leader}, and not of {names[0]}'
    return fault


def _cells(row: Any) -> list[tuple[Any, Any]]:
    return list(row.items() if isinstance(row, Mapping) else enumerate(row) if isinstance(row, list) else ())
