"""Find the words of a clause that the slots of some statements hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.language.lexicons import LEXICON
from llmp.language.numbers import whole_number
from llmp.language.words import HAN, WORD, fold, stem, words_of

_LETTER = rf"[^\W\d_{HAN}]"
_COMPOUND = re.compile(rf"(?<={_LETTER})[-/](?={_LETTER})")
_SKIPPED = LEXICON.articles | {"of", "my", "our"}


class Word(NamedTuple):
    text: str
    start: int
    end: int

    def touches(self, spans: Iterable[tuple[int, int]]) -> bool:
        return any(self.start < end and start < self.end for start, end in spans)


class Filler(NamedTuple):
    statement: Statement
    slot: Slot
    words: str


@dataclass
class Match:
    """`left` are the words that no slot holds, and `lacking` has each filler's words that the clause does not.

    `links` has, for each mention of a name, the word that leads up to it and the fillers that hold the name.
    """

    words: list[Word]
    left: list[Word] = field(default_factory=list)
    lacking: dict[Filler, list[str]] = field(default_factory=dict)
    links: list[tuple[Word, list[Filler]]] = field(default_factory=list)


def words_in(text: str) -> list[Word]:
    return [Word(found[0], *found.span()) for found in WORD.finditer(_COMPOUND.sub(" ", text))]


def stems(text: str) -> list[str]:
    """A capital letter alone is a label, and never the article."""
    return [word.text if word.text == "A" else stem(word.text) for word in words_in(text) if word.text != "the"]


def fillers_of(statements: Iterable[Statement]) -> list[Filler]:
    return [Filler(each, slot, words) for each in statements for slot, words in each.filled() if words != UNNAMED]


def match(clause: str, statements: Sequence[Statement]) -> Match:
    """Each filler takes up one mention, so that a name or a value that is said twice needs two."""
    fillers, rest, lacking = sorted(fillers_of(statements), key=lambda each: -len(each.words)), clause, {}
    for filler in (each for each in fillers if each.slot.value_kind):
        pieces = next((way for way in _ways(filler.words) if all(find_value(piece, clause) for piece in way)), [])
        if not pieces:
            lacking[filler] = [filler.words]
        for piece in pieces:
            if found := find_value(piece, rest):
                rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
    result = Match(words := [word for word in words_in(rest) if word.text != "the"], lacking=lacking)
    keys = ["i" if fold(word.text) in LEXICON.speaker else stems(word.text)[0] for word in words]
    taken: set[int] = set()
    names = [each for each in fillers if not each.slot.value_kind]
    scattered = []
    for filler in names:
        wanted = ["i"] if fold(filler.words) in LEXICON.speaker else _without_count(filler.words)
        free = ["" if at in taken else key for at, key in enumerate(keys)]
        if (start := next((at for at in range(len(free)) if free[at : at + len(wanted)] == wanted), None)) is not None:
            taken.update(range(start, start + len(wanted)))
            if link := _link(words[:start], rest[: words[start].start], clause):
                result.links.append((link, [each for each in names if each.words == filler.words]))
        elif not any(keys[at : at + len(wanted)] == wanted for at in range(len(keys))):
            scattered.append((filler, wanted))
    for filler, wanted in scattered:
        free = ["" if at in taken else key for at, key in enumerate(keys)]
        taken.update(free.index(key) for key in wanted if key in free)
        if missing := [key for key in wanted if key not in keys]:
            lacking[filler] = missing
    result.left = [word for at, word in enumerate(words) if at not in taken]
    return result


def _ways(value: str) -> list[list[str]]:
    """A value may be put together from several places, as days and hours are."""
    return [[value], value.split(", "), words_of(value)]


def find_value(piece: str, text: str) -> re.Match[str] | None:
    edge = rf"[^\W{HAN}]"
    before, after = (bool(re.match(edge, end)) for end in (piece[:1], piece[-1:]))
    pattern = (rf"(?<!{edge})(?<!\d[:.])" * before) + re.escape(piece) + (rf"(?!{edge}|[:.]\d)" * after)
    return re.search(pattern, text, re.IGNORECASE)


def _without_count(name: str) -> list[str]:
    """A name such as "three shelves" must not hide its number."""
    first, _, others = name.partition(" ")
    return stems(others if others.islower() and whole_number(first) else name)


def _link(before: Sequence[Word], rest: str, clause: str) -> Word | None:
    """None where a mark or a value stands in between."""
    word = next((each for each in reversed(before) if each.text == "A" or fold(each.text) not in _SKIPPED), None)
    return word if word and not re.search(r"[,;:，；\d]", clause[word.end : len(rest)]) else None
