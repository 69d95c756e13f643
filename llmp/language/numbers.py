"""Whole numbers as people write them: digits, English words or Chinese numerals."""

import re

from llmp.language.lexicons.chinese import DIGITS, POWERS
from llmp.language.lexicons.english import AMOUNTS, AND, HUNDRED, TENS, UNITS

_ENGLISH = {word: value for value, word in enumerate(UNITS)} | {word: 20 + 10 * at for at, word in enumerate(TENS)}
_DIGIT_WORD = "|".join(UNITS[1:10])
_BELOW_HUNDRED = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{_DIGIT_WORD}))?|{'|'.join(reversed(UNITS))})"
_IN_WORDS = rf"(?:(?:a|{_DIGIT_WORD}) {HUNDRED}(?: (?:{AND} )?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED})"

NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}(?!\d)|\d{{1,9}}|\b(?:{'|'.join(reversed(AMOUNTS))}|{_IN_WORDS})\b"
    rf"|[{''.join([*DIGITS, *POWERS])}]{{1,8}})"
)
"""A pattern without groups, to be compiled with `re.IGNORECASE`."""


def whole_number(text: str) -> int | None:
    text = text.strip().casefold()
    if not re.fullmatch(NUMBER, text):
        return None
    if text[0].isdecimal():
        return int(text.replace(",", ""))
    if text in AMOUNTS:
        return AMOUNTS[text]
    return _english(text) if text.isascii() else _chinese(text)


def _english(text: str) -> int:
    total = 0
    for word in re.split("[ -]", text):
        total = max(total, 1) * 100 if word == HUNDRED else total + _ENGLISH.get(word, 0)
    return total


def _chinese(text: str) -> int:
    total, pending, scale = 0, 0, 1
    for character in text:
        if character in POWERS:
            total += (pending or 1) * POWERS[character]
            # A bare last digit takes the next place down: 一百五 is 150, and 一百零五 is 105.
            pending, scale = 0, POWERS[character] // 10
        else:
            pending = pending * 10 + DIGITS[character]
            scale = scale if pending else 1
    return total + pending * scale
