"""Whole numbers as people write them: digits, English words or Chinese numerals."""

import re

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"  # noqa: E501
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: value for value, word in enumerate(_UNITS.split())}
_ENGLISH |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_PHRASES = {"single": 1, "a single": 1, "a couple": 2, "a pair": 2, "a dozen": 12, "half a dozen": 6}
_HAN_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"两": 2, "〇": 0}
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000}

_DIGIT_WORD = "|".join(_UNITS.split()[1:10])
_BELOW_HUNDRED = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_DIGIT_WORD}))?|{'|'.join(reversed(_UNITS.split()))})"
_IN_WORDS = rf"(?:(?:a|{_DIGIT_WORD}) hundred(?: (?:and )?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED})"

NUMBER = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}(?!\d)|\d{{1,9}}|\b(?:{'|'.join(reversed(_PHRASES))}|{_IN_WORDS})\b"
    rf"|[{''.join([*_HAN_DIGITS, *_HAN_POWERS])}]{{1,8}})"
)
"""A pattern without groups, to be compiled with `re.IGNORECASE`."""


def whole_number(text: str) -> int | None:
    text = text.strip().casefold()
    if not re.fullmatch(NUMBER, text):
        return None
    if text[0].isdecimal():
        return int(text.replace(",", ""))
    if text in _PHRASES:
        return _PHRASES[text]
    return _english(text) if text.isascii() else _chinese(text)


def _english(text: str) -> int:
    total = 0
    for word in re.split("[ -]", text):
        total = max(total, 1) * 100 if word == "hundred" else total + _ENGLISH.get(word, 0)
    return total


def _chinese(text: str) -> int:
    total, pending, scale = 0, 0, 1
    for character in text:
        if character in _HAN_POWERS:
            total += (pending or 1) * _HAN_POWERS[character]
            # A bare last digit takes the next place down: 一百五 is 150, and 一百零五 is 105.
            pending, scale = 0, _HAN_POWERS[character] // 10
        else:
            pending = pending * 10 + _HAN_DIGITS[character]
            scale = scale if pending else 1
    return total + pending * scale
