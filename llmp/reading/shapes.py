"""Reuse one reading for later clauses of the same shape: "b4 is on b1" also reads "b7 is on b2"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.domain.values import VALUE_KINDS
from llmp.language.words import is_plain_name, words_of
from llmp.reading.coverage import Names


@dataclass(frozen=True)
class Shape:
    """`holes` gives the words that each group of the pattern stood for, and a slot that they filled."""

    pattern: re.Pattern[str]
    holes: tuple[tuple[str, Slot], ...]
    statements: tuple[Statement, ...]

    def read(self, sentence: str, known: Names) -> list[Statement] | None:
        if not (found := self.pattern.fullmatch(_bare(sentence))):
            return None
        replacements = {}
        for (old, slot), new in zip(self.holes, found.groups(), strict=True):
            if slot.value_kind:
                fits = VALUE_KINDS[slot.value_kind].parse(new) is not None
            else:
                new = re.sub(r"^[Tt]he ", "", new)
                fits = is_plain_name(new) and _may_stand_for(old, new, slot, known)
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
    return re.sub(r"^(?:and|with) ", "", sentence).rstrip(".;,。； ")


def _may_stand_for(old: str, new: str, slot: Slot, known: Names) -> bool:
    """A name never seen before must look like the old one: with other digits, or capitals where it had them."""
    if re.sub(r"\d+", "0", old) == re.sub(r"\d+", "0", new):
        return True
    if types := known.types_of(new):
        return bool(types & {*slot.types, *known.types_of(old)})
    return all(word[0].isupper() or word == "of" for name in (old, new) for word in words_of(name))
