"""Text to words and brackets that know their place, and the list of faults found at such places."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from sys import intern
from typing import Literal

from llmp.errors import InputError, Issue
from llmp.files import MAX_FILE_BYTES
from llmp.pddl.model import Number

MAX_ISSUES = 500
DEPTH_CHANGE = {"(": 1, ")": -1}
_MAX_LISTED = 20
_MAX_MESSAGE = 1000
_MAX_KEPT = 100_000
_MAX_SUGGESTIONS = 50

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,400}(?:\.[0-9]{0,400})?|\.[0-9]{1,400})(?:e[-+]?[0-9]{1,2})?")
# A question mark always starts a word. A hyphen before a letter stands alone, as in `?x -block`.
_TOKEN = re.compile(r"[()]|-(?=[^\W\d])|\?[^\s()?]*+|[^\s()?]++")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
_LOOKALIKES = {
    **dict.fromkeys("‐‑‒–—―−﹘﹣－", "-"),
    **dict.fromkeys("“”„‘’«»\u200b\u200c\u200d\u2060\ufeff\u00ad", ""),
    **dict(zip("（）：；？＝", "():;?=", strict=True)),
}
_PLAIN = str.maketrans(_LOOKALIKES)


class Word:
    """A name, a number or a bracket, in lower case."""

    __slots__ = ("column", "line", "text")

    def __init__(self, text: str, line: int, column: int) -> None:
        self.text = text
        self.line = line
        self.column = column


class Group:
    """What stands between two brackets. Its place is that of the opening one."""

    __slots__ = ("column", "items", "line")

    def __init__(self, items: list[Node], line: int, column: int) -> None:
        self.items = items
        self.line = line
        self.column = column

    @property
    def head(self) -> str:
        """The first word, or nothing if the group does not start with one."""
        return self.items[0].text if self.items and isinstance(self.items[0], Word) else ""


Node = Word | Group


class Faults:
    """Collects the faults of one file."""

    def __init__(self, file: str | None) -> None:
        self.file = file
        self.undeclared_names: dict[tuple[str, str], list[int]] = {}
        self._issues: list[Issue] = []
        self._first_uses: dict[tuple[str, str], tuple[Word, str]] = {}

    def error(self, node: Node, code: str, message: str) -> None:
        self._add("error", node, code, message)

    def warning(self, node: Node, code: str, message: str) -> None:
        self._add("warning", node, code, message)

    def expected(self, node: Node, what: str) -> None:
        self.error(node, "syntax", f"expected {what}, but found {show(node)}")

    def unsupported(self, node: Node, feature: str) -> None:
        self.error(node, "unsupported", f"{feature} are not supported")

    def undeclared(self, word: Word, kind: str, known: Collection[str], advice: str = "") -> None:
        """A name is reported once, at its first use, with the lines of the others."""
        key = (kind, word.text)
        if key not in self._first_uses:
            near = suggestion(word.text, known) if len(self._first_uses) < _MAX_SUGGESTIONS else ""
            if kind == "object" and near and advice:
                near = f"{near} If not, {advice}"
            elif kind != "object" and not near and 0 < len(known) <= _MAX_LISTED:
                near = f"; the domain's {kind}s are {', '.join(known)}"
            self._first_uses[key] = (word, near or (advice and f"; {advice}"))
        self.undeclared_names.setdefault(key, []).append(word.line)

    def check_size(self, text: str) -> None:
        if len(text) > MAX_FILE_BYTES:
            raise self.past_limit(f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")

    def past_limit(self, what: str, node: Node | None = None) -> InputError:
        place = ":".join(str(part) for part in (self.file, node and node.line) if part)
        return InputError(f"{place}: {what}" if self.file else f"line {place}: {what}" if place else what)

    def issues(self) -> list[Issue]:
        """The faults in file order. Past `MAX_ISSUES`, the last one counts the rest."""
        found = list(self._issues)
        for (kind, name), (word, advice) in self._first_uses.items():
            lines = sorted(set(self.undeclared_names[kind, name]) - {word.line})
            again = ", ".join(map(str, lines[:5])) + (f" and {len(lines) - 5} more" if len(lines) > 5 else "")
            again = again and f" (used again on line{'s' * (len(lines) > 1)} {again})"
            message = f"the {kind} {show(word)} is not declared{again}{advice}"
            found.append(self._issue("error", word, f"undeclared-{kind}", message))
        found.sort(key=lambda issue: (issue.line or 0, issue.column or 0))
        if rest := found[MAX_ISSUES:]:
            worst = min(rest, key=lambda issue: issue.severity != "error").severity
            message = f"{len(rest)} more faults are not shown"
            found[MAX_ISSUES:] = [Issue(severity=worst, code="too-many-faults", message=message, file=self.file)]
        return found

    def _add(self, severity: Literal["error", "warning"], node: Node, code: str, message: str) -> None:
        if len(self._issues) >= _MAX_KEPT:
            raise self.past_limit(f"more faults than the limit of {_MAX_KEPT:,}; the first is: {self._first()}")
        self._issues.append(self._issue(severity, node, code, message))

    def _first(self) -> str:
        first = min(self._issues, key=lambda issue: issue.line or 0)
        return f"line {first.line}: {first.message}"

    def _issue(self, severity: Literal["error", "warning"], node: Node, code: str, message: str) -> Issue:
        message = message if len(message) <= _MAX_MESSAGE else message[:_MAX_MESSAGE] + "..."
        if not message.isprintable():
            message = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message)
        return Issue(severity=severity, code=code, message=message, file=self.file, line=node.line, column=node.column)


def suggestion(name: str, known: Collection[str]) -> str:
    """The end of a message that offers the nearest known name, or nothing."""
    from difflib import get_close_matches

    bare = re.sub(r"[-_?:]", "", name)
    # Names that differ only in their number, like b7 and b1, are different things and not slips.
    stem = name.rstrip("0123456789")
    others = [other for other in known if other != name and len(other) <= 100][:2000]
    near = [other for other in others if re.sub(r"[-_?:]", "", other) == bare]
    others = [other for other in others if stem in (name, other) or other.rstrip("0123456789") != stem]
    near = near or get_close_matches(name[:100], others, n=1, cutoff=0.72)
    near = near or [other for other in others if len(name) > 2 and sorted(other) == sorted(name[:101])]
    return f"; did you mean '{near[0]}'?" if near else ""


def show(node: Node, room: int = 60) -> str:
    """A short quotation for a message."""
    if isinstance(node, Word):
        text = node.text
    else:
        parts = (item.text if isinstance(item, Word) else "(...)" for item in node.items[:room])
        text = f"({' '.join(parts)})"
    text = text if len(text) <= room else text[:room] + "..."
    return f"'{text}'" if isinstance(node, Word) else text


def content_end(words: list[Word]) -> int:
    """Where the final run of closing brackets starts."""
    end = len(words)
    while end and words[end - 1].text == ")":
        end -= 1
    return end


def to_number(text: str) -> Number | None:
    if not _NUMBER.fullmatch(text):
        return None
    return int(text) if text.isdigit() else simplest(Fraction(text))


def simplest(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


def store_number(number: Number | None) -> str | None:
    """JSON has no exact fractions, so saved results and runs keep them as text."""
    return None if number is None else str(number)


def restore_number(text: str | None) -> Number | None:
    return None if text is None else simplest(Fraction(text))


def code_lines(text: str, faults: Faults) -> Iterator[tuple[int, str]]:
    """Each line's number and its text, without the comment, and with typographic marks made plain."""
    faults.check_size(text)
    warned = False
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _COLOUR_CODE.sub("", text)
    for number, line in enumerate(text.split("\n"), 1):
        code = line.partition(";")[0]
        if not code.isascii():
            odd = next((index for index, mark in enumerate(code) if mark in _LOOKALIKES), None)
            if odd is not None and not warned:
                warned = True
                message = f"typographic marks such as U+{ord(code[odd]):04X} were read as plain text"
                faults.warning(Word("", number, odd + 1), "typographic-mark", f"{message}; other tools may refuse them")
            code = code.translate(_PLAIN).partition(";")[0]
        if code:
            yield number, code


def tokenize(text: str, faults: Faults) -> list[Word]:
    return [
        Word(intern(match[0].lower()), number, match.start() + 1)
        for number, code in code_lines(text, faults)
        for match in _TOKEN.finditer(code)
    ]
