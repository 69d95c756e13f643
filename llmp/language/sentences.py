"""Split a task into sentences. A list item is one, and so is a table's row, with its column headings."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from llmp.language.clauses import says_something
from llmp.language.lexicons.english import OPEN_ENDS, SHORT_FORMS, TITLES
from llmp.language.words import WORD, is_function_word, words_of

_PLAIN_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\u202f": " ", "\u200b": ""})
_BULLET = re.compile(r"^\s*(?:[-*•·–]|#{1,6}|\d{1,3}[.)])\s+")
_MARKDOWN_HEADING = re.compile(r"#{1,6}\s.*\w")
_ENDS_IN_TITLE = re.compile(rf"(?<![\w'])(?:{'|'.join(map(re.escape, TITLES))})\.$", re.IGNORECASE)
# These end a sentence only when a capital follows.
_ENDS_IN_SHORT_FORM = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, SHORT_FORMS))})\.$", re.IGNORECASE)
_END = re.compile(r"[.!?]+[\"')]*\s+|[。！？；]+[\"'）]*")
_WRAPPED_LINE_LENGTH = 50


class Sentence(NamedTuple):
    text: str
    heading: str = ""


def split_sentences(text: str) -> list[Sentence]:
    """A heading holds down to the next one, to the first blank line after its items, or to the end of its bullets."""
    sentences: list[Sentence] = []
    heading, follows_bullet = "", False
    for marked in _logical_lines(text.translate(_PLAIN_MARKS)):
        line = _BULLET.sub("", marked)
        heading = "" if follows_bullet and line == marked else heading
        follows_bullet = line != marked and not line.endswith((":", "："))
        texts = [" ".join(each.split()) for each in _split_line(line) if WORD.search(each)]
        if not texts and sentences and sentences[-1].text != heading:
            heading = ""
        is_heading = bool(texts) and texts[-1].rstrip("*_").endswith((":", "："))
        sentences += [Sentence(each, "" if is_heading else heading) for each in texts]
        heading = texts[-1] if is_heading else heading
    return sentences


def _split_line(line: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(line):
        sentence = line[start : end.end()].rstrip()
        after = line[end.end() : end.end() + 20].partition(" ")[0]
        # Someone who starts a line without a capital will start the next sentence so too.
        is_in_lower_case = line[0].islower() and after.isalpha() and not is_function_word(after)
        goes_on = _ENDS_IN_SHORT_FORM.search(sentence[-8:]) and not after[:1].isupper() and not is_in_lower_case
        if not goes_on and not _ENDS_IN_TITLE.search(sentence[-12:]):
            yield from _split_at_semicolons(sentence)
            start = end.end()
    yield from _split_at_semicolons(line[start:])


def _split_at_semicolons(sentence: str) -> list[str]:
    """Only where every piece says something: "Ann; Bo; Cy" is one list."""
    pieces = re.split(r"(?<=;)\s+(?![^()]*\))", sentence.strip())
    return pieces if all(map(says_something, pieces)) else [sentence]


def _logical_lines(text: str) -> list[str]:
    lines = text.split("\n")
    logical: list[str] = []
    index, may_continue = 0, False
    while index < len(lines):
        if rows := _table_at(lines, index):
            logical += _rows_as_sentences(rows)
            index, may_continue = index + len(rows), False
            continue
        line = lines[index].strip()
        # A list's item goes on only in a line that is indented, or starts in lower case.
        follows_item = index > 0 and _BULLET.match(lines[index - 1]) and lines[index][:1].isupper()
        if may_continue and line and not follows_item and not _BULLET.match(line) and _continues(logical[-1], line):
            logical[-1] += " " + line
        else:
            logical.append(line + (":" if _MARKDOWN_HEADING.fullmatch(line) else ""))
        may_continue = len(line) >= _WRAPPED_LINE_LENGTH
        index += 1
    return logical


def _continues(previous: str, line: str) -> bool:
    """Whether an editor broke the line in mid-sentence."""
    if previous.endswith(":") or not any(map(is_function_word, words_of(previous))):
        return False
    last_word = previous.rsplit(maxsplit=1)[-1]
    dangling = is_function_word(last_word) or last_word.endswith(",") or last_word in OPEN_ENDS
    return dangling or (previous[-1].isalnum() and (line[0].islower() or line.endswith(".") or ". " in line))


def _table_at(lines: list[str], index: int) -> list[list[str]]:
    # A list's items may each have a comma, and its first is no row of headings.
    if _BULLET.match(lines[index]) and not lines[index].lstrip().startswith("#"):
        return []
    for delimiter in "|\t,;":
        rows: list[list[str]] = []
        for line in (lines[position] for position in range(index, len(lines))):
            line = line.strip().strip("|") if delimiter == "|" else line.strip(" ")
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            if len(cells) < 2 or (rows and len(cells) != len(rows[0])):
                break
            if not rows and delimiter in ",;" and not all(map(_is_heading, cells[1:] if not cells[0] else cells)):
                break
            rows.append(cells)
        if len(rows) >= (3 if delimiter in ",;" else 2):
            return rows
    return []


def _is_heading(cell: str) -> bool:
    return 0 < len(cell.split()) <= 3 and not re.search(r"[.:]|\d\d", cell)


def _rows_as_sentences(rows: list[list[str]]) -> list[str]:
    headings, *body = rows
    return [
        ", ".join(
            f"{heading}: {cell}" if heading else cell for heading, cell in zip(headings, row, strict=True) if cell
        )
        for row in body
        if not all(re.fullmatch(r":?-*:?", cell) for cell in row)
    ]
