"""Reuse one reading for later sentences of the same shape: "b4 is on b1" also reads "b7 is on b2"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from llmp.domain.forms import UNNAMED, Statement
from llmp.domain.values import VALUE_KINDS
from llmp.domain.words import is_plain_name, name_key, words_of


@dataclass(frozen=True)
class Shape:
    """`holes` gives the words that each group of the pattern stood for, and their kind of value, if any."""

    pattern: re.Pattern[str]
    holes: tuple[tuple[str, str | None], ...]
    statements: tuple[Statement, ...]

    def read(self, sentence: str, known_keys: Collection[str]) -> list[Statement] | None:
        if not (found := self.pattern.fullmatch(_bare(sentence))):
            return None
        replacements = {}
        for (old, kind), new in zip(self.holes, found.groups(), strict=True):
            if kind:
                fits = VALUE_KINDS[kind].parse(new) is not None
            else:
                new = re.sub(r"^[Tt]he ", "", new)
                fits = is_plain_name(new) and (name_key(new) in known_keys or _alike(old, new))
            if not fits:
                return None
            replacements[old] = new
        return [statement.with_words(replacements, replacements) for statement in self.statements]


def learn_shape(sentence: str, statements: Sequence[Statement]) -> Shape | None:
    """None unless every name and value stands in the sentence, since the context that gave one may change."""
    uses = {(words, slot.value_kind) for each in statements for slot, words in each.filled() if words != UNNAMED}
    kinds = dict(uses)
    if not kinds or len(kinds) < len(uses) or any(statement.is_correction for statement in statements):
        return None
    fillers = "|".join(map(re.escape, sorted(kinds, key=len, reverse=True)))
    pieces = re.split(rf"(?<![\w-])({fillers})(?![\w-])", _bare(sentence))
    order = list(dict.fromkeys(pieces[1::2]))
    if len(order) < len(kinds) or len(order) > 8 or len(order) < len(pieces[1::2]):
        return None
    pattern = "(.{1,80}?)".join(map(re.escape, pieces[::2]))
    return Shape(re.compile(pattern), tuple((words, kinds[words]) for words in order), tuple(statements))


def _bare(sentence: str) -> str:
    return sentence.rstrip(".;,。； ")


def _alike(old: str, new: str) -> bool:
    """A name never seen before must look like one: the old name with other digits, or capitals where it had them."""
    if re.sub(r"\d+", "0", old) == re.sub(r"\d+", "0", new):
        return True
    return all(word[0].isupper() or word == "of" for name in (old, new) for word in words_of(name))
