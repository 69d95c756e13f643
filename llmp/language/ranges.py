"""Write out the lists that people shorten: ranges of names, and codes with only spaces between them."""

import re
from collections.abc import Iterable

from llmp.language.lexicons.english import AND, EXCEPTIONS, NO_PLURALS, NUMBERING, RANGE_LINKS, TO
from llmp.language.words import WORD, is_code, words_of

_MAX_RANGE = 1000
_STEM = r"[^\W\d]*[-_]?"
_LINK = rf"(?P<link> (?:{'|'.join(RANGE_LINKS)}) |\s?(?:–|\.\.\.?|…)\s?|-)"
_RANGE = re.compile(
    rf"(?<![\w:.-])(?P<label>[^\W\d]{{3,}} )?(?P<stem>{_STEM})(?P<first>\d{{1,4}})"
    rf"{_LINK}"
    r"(?:(?P<again>[^\W\d]{3,}) )?(?P=stem)(?P<last>\d{1,4})(?![\w:-]|\.\d)"
)
_LETTER_RANGE = re.compile(
    rf"\b(?P<label>[^\W\d]{{3,}} )?(?P<first>[A-Z]){_LINK}"
    r"(?:(?P<again>[^\W\d]{3,}) )?(?P<last>[A-Z])(?![\w'’-])"
)
# "Gate 4 (G4)" names one thing twice.
_TWO_NAMES = re.compile(r"\b[^\W\d]{3,} (\d+) \(([^\W\d]+-?\1)\)")
_EXCEPT = re.compile(rf"\b(?:{'|'.join(sorted(EXCEPTIONS, key=len, reverse=True))})\b([^.;]*)", re.IGNORECASE)


def as_row(sentence: str) -> list[str] | None:
    """The codes of a line that holds nothing else, as a row of a map does."""
    words = words_of(sentence)
    return words if all(map(is_code, words)) and not WORD.sub("", sentence).strip(" ,|") else None


def spell_out(sentence: str, has_times: bool) -> str:
    """With `has_times`, a range of bare numbers may be hours, and is left alone."""
    sentence = _TWO_NAMES.sub(r"\2", sentence)
    excepted = {word for found in _EXCEPT.finditer(sentence) for word in _opening_list(found[1])}

    def numbers(found: re.Match[str]) -> str:
        first, last = int(found["first"]), int(found["last"])
        if not 1 < last - first < _MAX_RANGE or (has_times and not found["stem"]) or not _is_range(found):
            return found[0]
        width = len(found["first"]) if found["first"].startswith("0") else 0
        names = (f"{found['stem']}{number:0{width}}" for number in range(first, last + 1))
        return written(found, names)

    def letters(found: re.Match[str]) -> str:
        first, last = ord(found["first"]), ord(found["last"])
        return written(found, map(chr, range(first, last + 1))) if last - first > 1 and _is_range(found) else found[0]

    def written(found: re.Match[str], names: Iterable[str]) -> str:
        *others, final = [name for name in names if name not in excepted] or [""]
        label = found["label"] or ""
        each = label if found["again"] else ""
        return f"{label}{f', {each}'.join(others)} {AND} {each}{final}" if others else found[0]

    return _with_commas(_LETTER_RANGE.sub(letters, _RANGE.sub(numbers, sentence)))


def _is_range(found: re.Match[str]) -> bool:
    """ "From bay1 to bay4" is a trip, and "K1-4" a name. After a plural, as in "bays 1 to 4", both are ranges."""
    label = (found["label"] or "").strip()
    if found["again"] and found["again"].casefold() != label.casefold():
        return False
    if found["link"] not in (f" {TO} ", "-", "–"):
        return True
    return (label.endswith("s") and label.casefold() not in NO_PLURALS) or label.casefold() in NUMBERING


def _opening_list(text: str) -> list[str]:
    listed = re.match(rf"(?:[\s,]|{AND}\b|(?:[^\W\d]+ )?(?:[\w-]*\d[\w-]*|[A-Z]\b))*", text)
    return words_of(listed[0]) if listed else []


def _with_commas(sentence: str) -> str:
    words = list(WORD.finditer(sentence))
    for before, after in reversed(list(zip(words, words[1:], strict=False))):  # noqa: RUF007
        is_alike = is_code(before[0]) and re.sub(r"\d+", "0", before[0]) == re.sub(r"\d+", "0", after[0])
        if is_alike and sentence[before.end() : after.start()] == " ":
            sentence = f"{sentence[: before.end()]},{sentence[before.end() :]}"
    return sentence
