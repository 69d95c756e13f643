"""Settle which objects the statements speak of, their types, and a safe PDDL name for each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.language.words import MAX_NAME_LENGTH, name_key

_RESERVED = frozenset({"and", "or", "not", "imply", "exists", "forall", "when", "either", "object", "number", "at"})


class Objects:
    """`labels` maps each safe name to the user's spelling, and `types` to its type, in order of first mention.

    `conflicts` holds a question, and the name that it is about, wherever a name or a type cannot be settled.
    """

    def __init__(self, folder: DomainFolder, statements: Iterable[Statement]) -> None:
        self.labels: dict[str, str] = {}
        self.types: dict[str, str] = {}
        self.conflicts: list[tuple[str, str]] = []
        self._folder = folder
        self._by_key = {name_key(name): name for name in folder.pddl.constants}
        self._unnamed: dict[str, str] = {}
        pddl = folder.pddl
        # Some planners refuse a name that two kinds of thing share.
        self._taken = {*_RESERVED, *pddl.constants, *pddl.types, *pddl.predicates, *pddl.functions, *pddl.actions}

        uses: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
        spellings: dict[str, str] = {}
        unnamed_types: dict[str, None] = {}
        for statement in statements:
            for slot, name in statement.filled():
                if name == UNNAMED:
                    unnamed_types[slot.types[0]] = None
                elif not slot.value_kind:
                    spellings.setdefault(name_key(name), name)
                    uses[name_key(name)][slot.types] = None
        for key, spelling in spellings.items():
            if len(spelling) > MAX_NAME_LENGTH:
                limit = f"has {len(spelling):,} characters, and the limit for a name is {MAX_NAME_LENGTH}"
                self.conflicts.append((f'"{spelling[:40]}..." {limit}. What is a shorter one?', spelling))
            if key not in self._by_key:
                self._by_key[key] = self.add(spelling, self._settle_type(spelling, list(uses[key])))
        for type_name in unnamed_types:
            self._unnamed[type_name] = self._only(type_name)

    def name_of(self, slot: Slot, spelling: str) -> str:
        return self._unnamed[slot.types[0]] if spelling == UNNAMED else self._by_key[name_key(spelling)]

    def add(self, label: str, type_name: str) -> str:
        """Give a new object a safe name that no other has."""
        letters = unicodedata.normalize("NFKD", label.casefold()).encode("ascii", "ignore").decode().replace("'", "")
        stem = re.sub(r"[^a-z0-9_]+", "-", re.sub(r"(?<=[a-z]) (?=\d)", "", letters)).strip("-_")
        if not stem[:1].isalpha():
            stem = type_name + (stem or str(len(self.labels) + 1))
        elif stem in self._taken and stem not in self.labels:
            stem = f"the-{stem}"
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}-{number}"
        self._taken.add(name)
        self.labels[name], self.types[name] = label, type_name
        return name

    def _settle_type(self, spelling: str, uses: list[tuple[str, ...]]) -> str:
        """The most general type that fits every use. Of two, the one that a slot lists first."""
        ancestors = self._folder.ancestors
        candidates = dict.fromkeys(type_name for use in uses for type_name in use)
        fitting = [each for each in candidates if all(ancestors(each) & set(use) for use in uses)]
        if not fitting:
            kinds = " or ".join(dict.fromkeys(_with_article(use[0]) for use in uses))
            self.conflicts.append((f"Is {spelling} {kinds}? The task uses it as both.", spelling))
            return uses[0][0]
        # "truck" and "Lyon truck" say what they are. "toy truck" does not.
        *owner, noun = spelling.split(" ")
        if all(word[:1].isupper() for word in owner) and noun.casefold() in self._folder.pddl.types:
            named = noun.casefold()
            if ancestors(named) & set(fitting):
                return named
        return next(each for each in fitting if not (ancestors(each) - {each}) & set(fitting))

    def _only(self, type_name: str) -> str:
        named = [name for name, each in self.types.items() if type_name in self._folder.ancestors(each)]
        if len(named) > 1:
            options = " or ".join(self.labels[name] for name in named)
            self.conflicts.append((f'Which is "the {type_name}": {options}?', type_name))
        return named[0] if named else self.add(type_name, type_name)


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
