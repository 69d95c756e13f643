"""Rows of cells, from delimited text or from a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from llmp.errors import InputError
from llmp.files import tidy
from llmp.inputs.attachments import Attachment

MAX_ROWS = 5_000
DELIMITERS = ",;\t|"

_MAX_UNPACKED_BYTES = 30_000_000
_MAX_CELLS = 2_000_000


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    """`rows` leaves out the empty ones. `delimiter` is empty for a workbook's sheet."""

    name: str
    rows: tuple[Row, ...]
    delimiter: str = ""

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.number}"


def delimited(name: str, text: str, delimiter: str) -> Sheet:
    """Rows are numbered as a spreadsheet would show them."""
    lines = io.StringIO(re.sub(r"(?m)^[ \t]*\|", "", text) if delimiter == "|" else text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return _sheet(name, (list(map(_tidied, cells)) for cells in reader), delimiter)
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}; is a quotation mark left open?") from None


def workbook(file: Attachment) -> list[Sheet]:
    """The sheets that are shown and hold something."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 1_000_000} MB")
        # Its warnings are about styles and extensions.
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (openpyxl.load_workbook(io.BytesIO(file.data), data_only=x) for x in (True, False))
    except Exception as error:
        raise InputError(f"{file.name}: this cannot be read as an .xlsx workbook: {error}") from None
    shown = [each for each in values.worksheets if each.sheet_state == "visible"]
    names = [file.name if len(shown) == 1 else f"{file.name}, sheet {each.title}" for each in shown]
    sheets = [_sheet(name, _cells(name, each, formulas[each.title])) for name, each in zip(names, shown, strict=True)]
    return [sheet for sheet in sheets if sheet.rows]


def _sheet(name: str, lines: Iterator[list[str]], delimiter: str = "") -> Sheet:
    rows = []
    for number, cells in enumerate(lines, 1):
        is_rule = all(re.fullmatch(r"[-:=+ ]*|```\w*", cell) for cell in cells)
        if not is_rule:
            rows.append(Row(number, tuple(cells)))
        if len(rows) > MAX_ROWS:
            raise InputError(f"{name}: it has more than the limit of {MAX_ROWS:,} rows")
    return Sheet(name, tuple(rows), delimiter)


def _cells(name: str, values: Any, formulas: Any) -> Iterator[list[str]]:
    if values.max_row * values.max_column > _MAX_CELLS:
        raise InputError(f"{name}: it spans more than the limit of {_MAX_CELLS:,} cells")
    # A cell that is merged downwards holds for each of its rows.
    merged = {
        (row, span.min_col): values.cell(span.min_row, span.min_col)
        for span in values.merged_cells.ranges
        for row in range(span.min_row + 1, span.max_row + 1)
    }
    for cells in values.iter_rows():
        for cell in cells:
            if cell.value is None and cell.data_type == "n" and formulas.cell(cell.row, cell.column).data_type == "f":
                raise InputError(f"{name}, cell {cell.coordinate}: the formula has no value; open and save the file")
            if cell.data_type == "e":
                raise InputError(f"{name}, cell {cell.coordinate}: it holds the error {cell.value}")
        yield [_written(merged.get((cell.row, cell.column), cell).value) for cell in cells]


def _written(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.10g}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return _tidied(tidy(str(value)))


def _tidied(cell: str) -> str:
    """Line breaks stay, as they may part the names of a list."""
    lines = ("".join(c for c in " ".join(line.split()) if c.isprintable()) for line in cell.split("\n"))
    return "\n".join(filter(None, lines))
