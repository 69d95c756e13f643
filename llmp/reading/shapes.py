"""Reuse one reading for later sentences of the same shape: "b4 is on b1" also reads "b7 is on b2"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.domain.values import VALUE_KINDS
from llmp.language.words import is_plain_name, name_key, words_of


class KnownNames:
    """The names read so far, and the types of the slots that each has stood in."""

    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._types: dict[str, set[str]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._spellings.values())

    def add(self, statements: Iterable[Statement]) -> None:
        for slot, words in (pair for statement in statements for pair in statement.filled()):
            if not slot.value_kind and words != UNNAMED:
                self._spellings[name_key(words)] = words
                self._types.setdefault(name_key(words), set()).update(slot.types)

    def types_of(self, name: str) -> set[str]:
        return self._types.get(name_key(name), set())

    def may_stand_for(self, old: str, new: str, slot: Slot) -> bool:
        """A name never seen before must look like the old one: with other digits, or capitals where it had them."""
        if re.sub(r"\d+", "0", old) == re.sub(r"\d+", "0", new):
            return True
        if types := self._types.get(name_key(new)):
            return bool(types & {*slot.types, *self._types.get(name_key(old), ())})
        return all(word[0].isupper() or word == "of" for name in (old, new) for word in words_of(name))


@dataclass(frozen=True)
class Shape:
    """`holes` gives the words that each group of the pattern stood for, and a slot that they filled."""

    pattern: re.Pattern[str]
    holes: tuple[tuple[str, Slot], ...]
    statements: tuple[Statement, ...]

    def read(self, sentence: str, known: KnownNames) -> list[Statement] | None:
        if not (found := self.pattern.fullmatch(_bare(sentence))):
            return None
        replacements = {}
        for (old, slot), new in zip(self.holes, found.groups(), strict=True):
            if slot.value_kind:
                fits = VALUE_KINDS[slot.value_kind].parse(new) is not None
            else:
                new = re.sub(r"^[Tt]he ", "", new)
                fits = is_plain_name(new) and known.may_stand_for(old, new, slot)
            if not fits:
                return None
            replacements[old] = new
        return [statement.with_words(replacements, replacements) for statement in self.statements]


def learn_shape(sentence: str, statements: Sequence[Statement]) -> Shape | None:
    """None unless every name and value stands once in the sentence, since the context that gave one may change."""
    filled = [(words, slot) for each in statements for slot, words in each.filled() if words != UNNAMED]
    slots = dict(filled)
    has_two_senses = any(slots[words].value_kind != slot.value_kind for words, slot in filled)
    if not slots or has_two_senses or any(statement.is_correction for statement in statements):
        return None
    fillers = "|".join(map(re.escape, sorted(slots, key=len, reverse=True)))
    pieces = re.split(rf"(?:\bThe )?(?<![\w-])({fillers})(?![\w-])", _bare(sentence), flags=re.IGNORECASE)
    spellings = {words.casefold(): words for words in slots}
    order = list(dict.fromkeys(spellings.get(piece.casefold(), "") for piece in pieces[1::2]))
    if set(order) != set(slots) or len(order) > 8 or len(order) < len(pieces[1::2]):
        return None
    pattern = "(.{1,80}?)".join(map(re.escape, pieces[::2]))
    return Shape(re.compile(pattern), tuple((words, slots[words]) for words in order), tuple(statements))


def _bare(sentence: str) -> str:
    return sentence.rstrip(".;,。； ")
