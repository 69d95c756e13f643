"""Find the tables that were pasted into a task."""

import csv
from collections.abc import Iterator

from llmp.domain.folder import DomainFolder
from llmp.domain.statements import parse_statement
from llmp.errors import InputError
from llmp.inputs.given import Given
from llmp.inputs.headings import Header, find_header
from llmp.inputs.sheets import DELIMITERS, Sheet, delimited
from llmp.inputs.tables import read_table

_NAME = "the task's table"


def split_tables(text: str, folder: DomainFolder) -> tuple[str, Given]:
    """The text with empty lines for the tables that the domain knows, and what those say.

    A table with cells that code cannot read, such as "about an hour, once dry", stays in the text for the model.
    """
    lines, given, index = text.split("\n"), Given(), 0
    while folder.tables and index < len(lines):
        header, size = next(_tables_at(lines, index, folder), (None, 1))
        try:
            read = read_table(header, folder) if header else Given()
        except InputError:
            read = Given()
        if read.passages:
            given += read
            lines[index : index + size] = [""] * size
        index += size
    return "\n".join(lines), given


def _tables_at(lines: list[str], start: int, folder: DomainFolder) -> Iterator[tuple[Header, int]]:
    for delimiter in (each for each in DELIMITERS if each in lines[start]):
        if find_header(_sheet(lines[start : start + 1], delimiter), folder.tables) is None:
            continue
        end, width = start + 1, _width(lines[start], delimiter)
        # A sentence after the table may have commas too, but hardly the same number.
        while end < len(lines) and (
            _width(lines[end], delimiter) == width or (delimiter in "\t|" and delimiter in lines[end])
        ):
            end += 1
        is_cut_short = end < len(lines) and _is_row(lines[end], delimiter, folder)
        header = find_header(_sheet(lines[start:end], delimiter), folder.tables)
        if header and not is_cut_short:
            yield header, end - start


def _is_row(line: str, delimiter: str, folder: DomainFolder) -> bool:
    is_sentence = line.rstrip().endswith((".", "?", "!", "。", "？"))
    return delimiter in line and not is_sentence and parse_statement(line, folder.forms) is None


def _sheet(lines: list[str], delimiter: str) -> Sheet:
    return delimited(_NAME, "\n".join(lines), delimiter)


def _width(line: str, delimiter: str) -> int:
    return len(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
