"""From a table's rows to statements, as the domain's columns say."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from llmp.domain.columns import ANY_HEADING, HOLE, Column
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.statements import Passage, parse_statement
from llmp.errors import InputError
from llmp.inputs import cells
from llmp.inputs.given import Given
from llmp.inputs.headings import Header, Heading
from llmp.inputs.rows import RowNames
from llmp.inputs.sheets import Row
from llmp.language.words import name_key

_TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?:?|sum:?|合计|总计")


def read_table(header: Header, folder: DomainFolder) -> Given:
    return _Reader(header, folder).read()


class _Reader:
    def __init__(self, header: Header, folder: DomainFolder) -> None:
        self._header, self._folder, self._table, self._sheet = header, folder, header.table, header.sheet
        self._given = Given(columns=header.known)
        self._places = {heading.key: index for index, heading in enumerate(header.headings) if heading.key}
        self._subject = next(iter(self._table))
        self._rows = sorted(self._body(), key=self._rank)
        names = [self._cell(row, self._subject) for row in self._rows]
        ids = [self._cell(row, self._holding("id")) for row in self._rows]
        self._names = RowNames(names, ids, self._table[self._subject].unique)
        self._columns = {i: each for i, each in enumerate(header.headings) if self._is_understood(i, each)}
        self._known = {
            index: cells.names_in(_at(row, index) for row in self._rows)
            for index, heading in self._columns.items()
            if self._table[heading.key].holds == "names"
        }
        dated = [i for i, each in self._columns.items() if self._table[each.key].holds not in ("id", "rows", "name")]
        self._orders = cells.date_orders(_at(row, index) for row in (header.row, *self._rows) for index in dated)
        self._said: set[tuple[str, ...]] = set()

    def read(self) -> Given:
        if not self._rows:
            subject = self._header.headings[self._places[self._subject]].text
            has_rows = subject and self._given.unknown
            fault = f'no row has anything under "{subject}"' if has_rows else "there are no rows under the headings"
            raise InputError(f"{self._sheet.name}: {fault}")
        self._name_other_columns()
        first: dict[str, Row] = {}
        for row, label in zip(self._rows, self._names.labels, strict=True):
            if (earlier := first.setdefault(name_key(label), row)) != row and self._table[self._subject].unique:
                raise self._fault(row, f'"{label}" is in row {earlier.number} too; give each row its own name or id')
            if statements := self._statements(row, label):
                self._given.passages.append(Passage(f"{self._sheet.place(row)}: {' '.join(label.split())}", statements))
            elif not any(self._cell(row, key) for key in self._places if self._table[key].holds == "flag"):
                self._given.unknown.append(self._quoted(row))
        return self._given

    def _body(self) -> Iterator[Row]:
        for row in self._sheet.rows:
            filled = [cell for cell in row.cells if cell]
            is_total = _TOTAL.fullmatch(self._cell(row, self._subject) or filled[0]) or _TOTAL.fullmatch(filled[0])
            is_remark = len(filled) == 1 and re.match(r"#(?!\d)", filled[0])
            if row.number < self._header.row.number or is_remark or (is_total and row == self._sheet.rows[-1]):
                self._given.asides += [] if row.cells == self._header.row.cells else [self._quoted(row)]
            elif row.cells == self._header.row.cells:
                continue
            elif any(row.cells[len(self._header.headings) :]):
                raise self._fault(row, "it has more cells than there are headings; put a list in quotation marks")
            elif self._sheet.delimiter and any(
                cell.count(self._sheet.delimiter) > 2 < cell.count("\n") for cell in filled
            ):
                raise self._fault(row, "a cell runs on over the next rows; is a quotation mark left open?")
            elif self._cell(row, self._subject) and not is_total:
                yield row
            else:
                self._given.unknown.append(self._quoted(row))

    def _rank(self, row: Row) -> float:
        if not (key := self._holding("order")):
            return 0
        if not (number := re.fullmatch(r"\D*(\d+(?:\.\d+)?)", self._cell(row, key))):
            raise self._fault(row, f'"{self._header.headings[self._places[key]].text}" needs a number')
        return float(number[1])

    def _is_understood(self, index: int, heading: Heading) -> bool:
        """Under a heading that could be anything, bare numbers might be anything too."""
        if not heading.key or ANY_HEADING not in (column := self._table[heading.key]).headings:
            return bool(heading.key)
        filled = [cell for row in self._rows if not cells.is_blank(cell := _at(row, index))]
        if column.holds != "duration" or self._names.has(heading.text) or self._unit(heading):
            return True
        from llmp.language.times.durations import parse_duration

        return any((duration := parse_duration(cell)) and duration.unit for cell in filled)

    def _name_other_columns(self) -> None:
        for index, heading in enumerate(self._header.headings):
            if index not in self._columns and not all(cells.is_blank(_at(row, index)) for row in self._rows):
                name = f'the column "{heading.text}"' if heading.text else f"column {index + 1}, which has no heading"
                listed = self._given.asides if heading.is_descriptive else self._given.unknown
                listed.append(f"{self._sheet.name}: {name}")

    def _statements(self, row: Row, label: str) -> list[Statement]:
        words: dict[int, str] = {}
        choices: set[int] = set()
        for index, heading in self._columns.items():
            cell = label if heading.key == self._subject else _at(row, index)
            with self._blaming(row, heading, cell):
                if not cells.is_blank(cell) and (found := self._words(cell, index, choices)):
                    words[index] = found
        holes = {self._columns[index].key: each for index, each in words.items()}
        statements, used = [], {self._subject, self._holding("id"), self._holding("order")}
        for index, heading in self._in_order(words):
            column = self._table[heading.key]
            with self._blaming(row, heading, _at(row, index)):
                own = holes | {heading.key: words[index], "heading": self._heading_words(heading, column)}
                wordings = column.either if index in choices else column.say
                if index in choices and not wordings:
                    raise ValueError("gives a choice, which this column cannot hold")
                if wording := next((each for each in wordings if own.keys() >= set(HOLE.findall(each))), None):
                    used.update([heading.key, *HOLE.findall(wording)])
                    statements.append(self._statement(wording, column, own))
        for index in words:
            if self._columns[index].key not in used:
                place = f'{self._sheet.place(row)}: "{_at(row, index)}" under "{self._columns[index].text}"'
                self._given.unknown.append(place)
        return statements

    def _in_order(self, filled: dict[int, str]) -> list[tuple[int, Heading]]:
        """The domain's order of columns, so that the sheet's makes no difference, except among those of a grid."""
        keys = list(self._table)
        return sorted(((index, self._columns[index]) for index in filled), key=lambda each: keys.index(each[1].key))

    def _words(self, cell: str, index: int, choices: set[int]) -> str:
        heading = self._columns[index]
        match holds := self._table[heading.key].holds:
            case "id" | "order":
                return cell
            case "name":
                return cells.quoted([cell])
            case "names":
                names, is_choice = cells.names(cell, self._known[index])
                choices.update([index] if is_choice else [])
                return cells.quoted(names)
            case "rows":
                return cells.quoted(self._names.referred(cell))
            case "flag":
                return "yes" if cells.is_yes(cell) else ""
        cell = cells.with_iso_dates(cell, self._orders)
        return cells.value(cell, holds, self._unit(heading), self._sheet.delimiter)

    def _heading_words(self, heading: Heading, column: Column) -> str:
        if column.heading_holds == "name":
            return cells.quoted([heading.text])
        return cells.value(cells.with_iso_dates(heading.text, self._orders), column.heading_holds, "", "")

    def _statement(self, wording: str, column: Column, holes: dict[str, str]) -> Statement:
        def filled(text: str) -> Statement:
            line = HOLE.sub(lambda hole: holes[hole[1]], text)
            if statement := parse_statement(line, self._folder.forms):
                return statement
            raise ValueError(f"gives «{line}», which fits none of the domain's forms")

        statement = filled(wording)
        subject = (statement.form.name, *map(name_key, statement.names()))
        is_repeat = subject in self._said
        self._said.add(subject)
        return filled(column.again) if is_repeat and column.again else statement

    def _unit(self, heading: Heading) -> str:
        """A title may give it, as in "Durations in days", or the corner of a matrix of distances."""
        if self._table[heading.key].holds == "distance" and ANY_HEADING in self._table[heading.key].headings:
            return self._header.headings[self._places[self._subject]].text
        if heading.unit or self._table[heading.key].holds != "duration":
            return heading.unit
        from llmp.language.times.durations import find_units

        title = " ".join(" ".join(row.cells) for row in self._sheet.rows[:20] if row.number < self._header.row.number)
        units = {title[start:end] for start, end in find_units(title)} if title else set()
        return units.pop() if len(units) == 1 else ""

    def _holding(self, holds: str) -> str:
        return next((key for key in self._places if self._table[key].holds == holds), "")

    def _cell(self, row: Row, key: str) -> str:
        cell = _at(row, self._places[key]) if key else ""
        return "" if cells.is_blank(cell) else cell

    def _quoted(self, row: Row) -> str:
        return f"{self._sheet.place(row)}: {' '.join(', '.join(filter(None, row.cells)).split())[:200]}"

    def _fault(self, row: Row, message: str) -> InputError:
        return InputError(f"{self._sheet.place(row)}: {message}")

    @contextmanager
    def _blaming(self, row: Row, heading: Heading, cell: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self._fault(row, f'"{cell[:100]}" under "{heading.text}" {error}') from None


def _at(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""
