"""Split a task into sentences. A list item is one, and so is a table's row, with its column headings."""

import csv
import re
from collections.abc import Iterator
from itertools import pairwise

from llmp.domain.words import WORD, is_function_word, words_of

_PLAIN_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\u202f": " ", "\u200b": ""})
_BULLET = re.compile(r"^\s*(?:[-*•·–]|#{1,6}|\d{1,3}[.)])\s+")
_TITLES = "mr mrs ms mx dr prof st mt sr jr rev capt sgt lt col gen vs approx e.g i.e cf dept incl"
_ENDS_IN_TITLE = re.compile(rf"(?<![\w'])(?:{'|'.join(map(re.escape, _TITLES.split()))})\.$", re.IGNORECASE)
# These end a sentence only when a capital follows.
_ENDS_IN_SHORT_FORM = re.compile(r"(?:[ap]\.m|\b(?:etc|no|nr|mins?|hrs?|ave|rd|inc|ltd))\.$", re.IGNORECASE)
_END = re.compile(r"[.!?]+[\"')]*\s+|[。！？；]+[\"'）]*")
_CLAUSE_BREAK = re.compile(r"[;:,]\s+|[，：]|\s+[—–]\s+|—")
_WRAPPED_LINE_LENGTH = 50


def split_sentences(text: str) -> list[str]:
    sentences = [sentence for line in _logical_lines(text.translate(_PLAIN_MARKS)) for sentence in _split_line(line)]
    return [" ".join(sentence.split()) for sentence in sentences if WORD.search(sentence)]


def split_clauses(sentence: str) -> list[str]:
    """Pieces that can each be read alone. A list's bare items join the piece after them, or the last one."""
    edges = [0, *(found.end() for found in _CLAUSE_BREAK.finditer(sentence)), len(sentence)]
    clauses: list[str] = []
    pending = ""
    for start, end in pairwise(edges):
        piece = sentence[start:end]
        pending += piece
        if piece.endswith("，") or _says_something(piece):
            clauses.append(pending)
            pending = ""
    return [clause.strip() for clause in [*clauses[:-1], "".join(clauses[-1:]) + pending]]


def _says_something(piece: str) -> bool:
    words = [word for word in words_of(piece) if word.casefold() not in ("and", "the", "or")]
    return len(words) >= 3 and any(map(is_function_word, words))


def _split_line(line: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(line):
        sentence = line[start : end.end()].rstrip()
        goes_on = _ENDS_IN_SHORT_FORM.search(sentence[-8:]) and not line[end.end() : end.end() + 1].isupper()
        if not goes_on and not _ENDS_IN_TITLE.search(sentence[-12:]):
            yield sentence
            start = end.end()
    yield line[start:]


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
        if may_continue and line and not _BULLET.match(line) and _continues(logical[-1], line):
            logical[-1] += " " + line
        else:
            logical.append(_BULLET.sub("", line))
        may_continue = len(line) >= _WRAPPED_LINE_LENGTH
        index += 1
    return logical


def _continues(previous: str, line: str) -> bool:
    """Whether an editor broke the line in mid-sentence."""
    last_word = previous.rsplit(maxsplit=1)[-1]
    dangling = is_function_word(last_word) or last_word.endswith(",") or last_word in ("a", "of")
    return dangling or (previous[-1].isalnum() and (line[0].islower() or line.endswith(".") or ". " in line))


def _table_at(lines: list[str], index: int) -> list[list[str]]:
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
