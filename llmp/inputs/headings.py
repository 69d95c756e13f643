"""Find a sheet's header, and which of a domain's tables it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from llmp.domain.columns import ANY_HEADING, Column, Table
from llmp.domain.measures import is_unit_of
from llmp.inputs.sheets import Row, Sheet
from llmp.language.words import fold

_MOST_TITLE_ROWS = 20
_REMARK = re.compile(r"(.+?)\s*(?:[(\[（](?!s\))(.+)[)\]）]|(?:[ _]in[ _]|[ _/,])\s*([^\W\d_]+)\.?)[\s:*]*", re.DOTALL)
# Columns that describe a row and ask nothing of the plan.
_DESCRIPTIVE = """
    note, comment, remark, description, detail, colour, color, category, phase, section, tag, label, link, url, email,
    phone, address, cost, budget, price, priority, id, no, #, 备注, 说明, 描述, 类别, 阶段, 优先级, 编号, 序号
"""


@dataclass(frozen=True)
class Heading:
    """`key` names the domain's column, if this is one. `unit` is what stands in brackets, as in "Time (min)"."""

    text: str
    key: str = ""
    unit: str = ""

    @property
    def is_descriptive(self) -> bool:
        return _plain(self.text.partition("(")[0]) in map(_plain, _DESCRIPTIVE.split(","))


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    row: Row
    table: Table
    headings: tuple[Heading, ...]

    @property
    def known(self) -> int:
        """How many of the columns the table has by name."""
        return sum(bool(each.key) and ANY_HEADING not in self.table[each.key].headings for each in self.headings)


def find_header(sheet: Sheet, tables: Mapping[str, Table]) -> Header | None:
    """The first row that has every column which a table requires. Of several tables, the one that knows the most."""
    for row in sheet.rows[:_MOST_TITLE_ROWS]:
        headers = [
            Header(sheet, row, table, _headings(row, table)) for table in tables.values() if _may_head(row, table)
        ]
        if complete := [each for each in headers if _is_complete(each)]:
            return max(complete, key=lambda each: each.known)
    return None


def wanted_headings(tables: Mapping[str, Table]) -> str:
    def said(column: Column) -> str:
        return "others" if ANY_HEADING in column.headings else f'"{column.headings[0]}"'

    return ", or ".join(" and ".join(said(table[key]) for key in _required(table)) for table in tables.values())


def _required(table: Table) -> list[str]:
    return [key for index, (key, column) in enumerate(table.items()) if column.required or index == 0]


def _may_head(row: Row, table: Table) -> bool:
    """A quick test, since every line of every task comes here."""
    openings = tuple(map(_plain, next(iter(table.values())).headings))
    return any(_plain(cell).startswith(openings) for cell in row.cells)


def _is_complete(header: Header) -> bool:
    keys = {each.key for each in header.headings} - {""}
    return keys.issuperset(_required(header.table)) and sum(map(bool, header.row.cells)) > 1


def _headings(row: Row, table: Table) -> tuple[Heading, ...]:
    """Where two headings fit a column, as "Name" and "Task" do, the one that it lists first wins."""
    headings = [Heading(" ".join(cell.split())) for cell in row.cells]
    for is_whole in (True, False):
        for key, column in table.items():
            for wanted in column.headings:
                for index, heading in enumerate(headings):
                    is_open = not heading.key and all(each.key != key for each in headings)
                    # An empty heading is the corner of a matrix, and so comes before the others.
                    is_open = is_open and bool(wanted or not any(row.cells[:index]))
                    if is_open and (unit := _unit_if_fits(heading.text, wanted, column, is_whole)) is not None:
                        headings[index] = Heading(heading.text, key, unit)
    others = next((key for key, column in table.items() if ANY_HEADING in column.headings), "")
    named = {_plain(wanted) for column in table.values() for wanted in column.headings}
    for index, heading in enumerate(headings if others else ()):
        if heading.text and not (heading.key or heading.is_descriptive or _plain(heading.text) in named):
            parts = _REMARK.fullmatch(heading.text)
            has_unit = parts and parts[2] and table[others].holds == "duration" and _is_unit(parts[2])
            headings[index] = (
                Heading(parts[1], others, parts[2]) if parts and has_unit else Heading(heading.text, others)
            )
    return tuple(headings)


def _unit_if_fits(text: str, wanted: str, column: Column, is_whole: bool) -> str | None:
    if wanted == ANY_HEADING:
        return None
    if is_whole:
        fits = _plain(text) == _plain(wanted)
        return None if not fits else text if _suits(column, text) else ""
    parts = _REMARK.fullmatch(text)
    if parts and _plain(parts[1]) == _plain(wanted) and (parts[2] or _suits(column, parts[3])):
        return parts[2] or parts[3]
    return None


def _suits(column: Column, unit: str) -> bool:
    return is_unit_of(column.holds, unit) or (column.holds == "duration" and _is_unit(unit))


def _is_unit(text: str) -> bool:
    from llmp.language.times.durations import parse_duration

    return parse_duration(f"1 {text}") is not None


@lru_cache(maxsize=4096)
def _plain(heading: str) -> str:
    """Case, spacing, punctuation and a plural make no difference."""
    return re.sub(r"[\W_]+", "", fold(heading)).removesuffix("s") or heading.strip()
