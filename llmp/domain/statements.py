"""Parse statements, alone or as a read-back: statements under the `# sentence` that they came from."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from llmp.domain.forms import CORRECTION, Form, Slot, Statement, Template
from llmp.domain.values import VALUE_KINDS
from llmp.errors import InputError
from llmp.language.words import fold, is_plain_name, words_of

_QUOTES = str.maketrans({"“": '"', "”": '"', "„": '"', "’": "'", "‘": "'", "，": ", ", "、": ", ", "：": ": "})
_QUOTED = re.compile(r'"[^"]*"')
_LIST_BREAK = re.compile(r",\s*(?:and\s+)?|\s+and\s+", re.IGNORECASE)
_VALUE_BREAK = re.compile(r"[,;]\s*(?:and\s+)?", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_LONG_NUMBER = re.compile(r"[1-9]\d{9,}|[1-9]\d{0,2}(?:,\d{3}){3,}")
_ARTICLE = re.compile(r"^the\s+", re.IGNORECASE)


@dataclass
class Passage:
    """A sentence and the statements that it makes."""

    sentence: str
    statements: list[Statement] = field(default_factory=list)


def parse_statement(line: str, forms: Sequence[Form]) -> Statement | None:
    """Where several forms fit, the one with the most fixed words wins, so "the table" is not taken for a name."""
    text = " ".join(line.translate(_QUOTES).split())
    text = _BULLET.sub("", text).rstrip(".。;")
    is_correction = text.casefold().startswith(CORRECTION)
    text = text[len(CORRECTION) :] if is_correction else text
    # Fixed words are looked for outside quotes only.
    masked = _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), text)
    # Beyond ASCII, `lower` and the patterns do not agree on case.
    small = text.lower() if text.isascii() else None
    matches = [
        Statement(form, template, literals, fillers, is_correction)
        for form in forms
        for template in form.templates
        if small is None or template.clue in small
        for literals, fillers in _matches(template, text, masked)
    ]
    best = max(matches, key=lambda statement: sum(map(len, statement.literals)), default=None)
    return None if best is None or _swallows_wording(best, text, forms) else best


def parse_readback(
    text: str, forms: Sequence[Form], most_strays: int | None = None
) -> tuple[list[Passage], list[tuple[int, str]]]:
    """The passages, and the number and text of each line that is no statement.

    A statement under no `#` line is its own sentence. A blank line ends a `#` line's statements.
    On reaching `most_strays`, this gives up and returns no passages.
    """
    passages: list[Passage] = []
    strays: list[tuple[int, str]] = []
    heading: Passage | None = None
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if not line:
            heading = None
        elif line.startswith("#") and not re.match(r"#\d", line):
            heading = Passage(line.lstrip("# "))
            passages.append(heading)
        elif (statements := _statements_on(line, forms)) is None:
            strays.append((number, line))
            if len(strays) == most_strays:
                return [], strays
        elif heading:
            heading.statements += statements
        else:
            passages += [Passage(str(statement), [statement]) for statement in statements]
    return passages, strays


def write_readback(passages: Sequence[Passage]) -> str:
    return "\n".join(line for each in passages for line in [f"# {each.sentence}", *map(str, each.statements)])


def nearest_form(line: str, forms: Sequence[Form]) -> str:
    """The form with the most fixed words that the line has, and the fewest that it lacks."""

    def likeness(template: Template) -> int:
        fixed = "\0".join(wordings[0] for wordings in template.wordings).casefold()
        blocks = difflib.SequenceMatcher(None, fixed, line[:200].casefold(), autojunk=False).get_matching_blocks()
        return 2 * sum(block.size for block in blocks if block.size > 1) - len(fixed)

    return str(max((template for form in forms for template in form.templates), key=likeness))


def _statements_on(line: str, forms: Sequence[Form]) -> list[Statement] | None:
    if whole := parse_statement(line, forms):
        return [whole]
    statements = []
    for part in filter(str.strip, re.split(r"[.;]\s+|。", line)):
        if part == line or (statement := parse_statement(part, forms)) is None:
            return None
        statements.append(statement)
    return statements


def _swallows_wording(statement: Statement, text: str, forms: Sequence[Form]) -> bool:
    """A list that runs on into another statement ("a, b starts c") is prose, and must not pass for names."""
    return any(
        f" {phrase} " in f" {fold(name)} " and len(words_of(name)) > len(phrase.split()) + 1
        for name in statement.names()
        if " " in name and f'"{name}"' not in text
        for phrase in _inner_phrases(tuple(forms))
    )


@cache
def _inner_phrases(forms: tuple[Form, ...]) -> frozenset[str]:
    templates = [template for form in forms for template in form.templates]
    inner = {fold(text).strip() for each in templates for wordings in each.wordings[1:-1] for text in wordings}
    return frozenset(phrase for phrase in inner if len(phrase) > 3)


@cache
def _patterns(wordings: tuple[tuple[str, ...], ...]) -> list[re.Pattern[str]]:
    def pattern(wording: str) -> str:
        return re.escape(wording).replace(r",\ ", r",\ ?").replace(r":\ ", r":\ ?")

    alternatives = ["|".join(map(pattern, sorted(each, key=len, reverse=True))) for each in wordings]
    alternatives[-1] = rf"(?:{alternatives[-1]})\Z"
    return [re.compile(each, re.IGNORECASE) for each in alternatives]


_Match = tuple[tuple[str, ...], dict[str, tuple[str, ...]]]


def _matches(template: Template, text: str, masked: str) -> Iterator[_Match]:
    patterns = _patterns(template.wordings)

    def rest(index: int, position: int) -> Iterator[_Match]:
        if index == len(template.slots):
            yield (), {}
            return
        slot = template.slots[index]
        start = position + 1
        # Bounded, so that a long line of repeated words cannot take polynomial time.
        for _ in range(6):
            if not (literal := patterns[index + 1].search(masked, start)) or start > len(text):
                return
            span = slice(position, literal.start())
            if filler := _filler(slot, text[span], masked[span]):
                for literals, fillers in rest(index + 1, literal.end()):
                    yield (literal[0], *literals), {slot.name: filler, **fillers}
            start = literal.start() + 1

    if (opening := patterns[0].match(masked)) and all(pattern.search(masked) for pattern in patterns[1:]):
        for literals, fillers in rest(0, opening.end()):
            yield (opening[0], *literals), fillers


def _filler(slot: Slot, text: str, masked: str) -> tuple[str, ...] | None:
    if kind := slot.value_kind:
        parse = VALUE_KINDS[kind].parse
        if parse(text.strip()) is not None:
            return (text.strip(),)
        if kind == "count" and _LONG_NUMBER.fullmatch(text.strip()):
            raise InputError(f"{text.strip()[:40]} is too large: the limit for a number is 999,999,999.")
        values = _pieces(text, masked, _VALUE_BREAK)
        return tuple(values) if slot.shape != "one" and all(parse(value) is not None for value in values) else None
    names = [_name(piece) for piece in ([text] if slot.shape == "one" else _pieces(text, masked, _LIST_BREAK))]
    return tuple(names) if all(names) else None


def _pieces(text: str, masked: str, separator: re.Pattern[str]) -> list[str]:
    edges = [0, *(edge for found in separator.finditer(masked) for edge in found.span()), len(text)]
    return [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _name(text: str) -> str:
    """The name that the text spells, or an empty string."""
    text = _ARTICLE.sub("", text.strip())
    if _QUOTED.fullmatch(text):
        name = text[1:-1].strip()
        return name if name.isprintable() else ""
    return text if is_plain_name(text) else ""
