"""Facts as users give them, in their own names, to the facts of the PDDL."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from llmp.errors import InputError
from llmp.execution.knowledge import Knowledge
from llmp.execution.tools import action_key
from llmp.files import tidy
from llmp.pddl.declarations import either
from llmp.pddl.formulas import counted
from llmp.pddl.model import Fact, Parameter
from llmp.pddl.tokens import suggestion

ANY = "*"
"""In a pattern, stands for any object. No PDDL name looks like it."""

_NEGATION = re.compile(r"not:?\s+(.*)|\(\s*not\s*(\(.*\))\s*\)", re.IGNORECASE)


class Names:
    """With `may_add`, a name that is not known is a new object, and goes into `new` with its label and type."""

    def __init__(self, knowledge: Knowledge, may_add: bool = False) -> None:
        self._knowledge, self._may_add = knowledge, may_add
        self._domain = knowledge.task.domain
        self.new: dict[str, tuple[str, str]] = {}

    def declares(self, given: Any) -> bool:
        """Takes `(type, name)` as saying what a new object is."""
        if not (isinstance(given, tuple | list) and len(given) == 2 and isinstance(given[0], str)):
            return False
        type_name = _find(given[0], self._domain.types)
        if type_name is None or _find(given[0], [*self._domain.predicates, *self._domain.functions]):
            return False
        self._object(given[1], (type_name,), given)
        return True

    def fact(
        self, given: Any, declared: Mapping[str, Sequence[Parameter]] | None = None, adds: bool = True
    ) -> Fact | None:
        """From `("at", "mug", "hall")`, `"(at mug hall)"` or the domain's wording. None stands for any object.

        Without `adds`, a fact about an object that is not known gives None.
        """
        declared = self._domain.predicates if declared is None else declared
        parts = self._split(given) if isinstance(given, str) else given
        if not isinstance(parts, tuple | list) or not parts or not isinstance(parts[0], str):
            raise InputError(f'{given!r:.200} is not a fact; write one as ("predicate", "object", ...)')
        head = _find(parts[0], declared)
        if head is None:
            kind = "predicate" if declared is self._domain.predicates else "function"
            raise InputError(f"{given!r}: the domain has no {kind} '{parts[0]}'{suggestion(parts[0], declared)}")
        if head in self._knowledge.task.bookkeeping_predicates:
            raise InputError(f"{given!r}: '{head}' is bookkeeping, which llmp works out for itself")
        if len(parts) - 1 != len(declared[head]):
            raise InputError(f"{given!r}: '{head}' takes {counted(len(declared[head]), 'argument')}")
        if not adds and any(each is not None and self._known(str(each)) is None for each in parts[1:]):
            return None
        pairs = zip(parts[1:], declared[head], strict=True)
        return (head, *(ANY if each is None else self._object(each, p.types, given) for each, p in pairs))

    def goal(self, given: Any) -> list[tuple[Fact, bool]]:
        """Each fact, and whether it should hold. Text may hold several, on lines or between semicolons."""
        literals = []
        for each in re.split(r"[;\n]", given) if isinstance(given, str) else given:
            wanted = True
            if isinstance(each, str):
                each = re.sub(r"(?i)^goal:\s*", "", each.strip()).rstrip(".")
                if negated := _NEGATION.fullmatch(each):
                    each, wanted = negated[1] or negated[2], False
            if each:
                fact = self.fact(each)
                if fact is None or ANY in fact:
                    raise InputError(f"{each!r}: a goal must name its objects")
                literals.append((fact, wanted))
        if not literals:
            raise InputError("The goal is empty.")
        return literals

    def _known(self, spelling: str) -> str | None:
        spelling = tidy(spelling)
        recent = (name for name, (label, _) in self.new.items() if action_key(label) == action_key(spelling))
        return self._knowledge.name_of(spelling) or next(recent, None)

    def _object(self, given: Any, types: tuple[str, ...], fact: Any) -> str:
        if not isinstance(given, str | int) or isinstance(given, bool) or not str(given).strip():
            raise InputError(f"{fact!r}: {given!r} is not a name")
        spelling, universe = tidy(str(given)).strip(), self._knowledge.now.universe
        name = self._known(spelling)
        if name is None:
            if not self._may_add:
                near = suggestion(spelling, list(map(self._knowledge.scene.label, universe.objects)))
                raise InputError(f"{fact!r}: the run knows no '{spelling}'{near}")
            name = self._knowledge.fresh_name(spelling, types[0], self.new)
            self.new[name] = spelling, types[0]
            return name
        own = (self.new[name][1],) if name in self.new else universe.objects[name]
        if not any(self._domain.ancestors(each) & set(types) for each in own):
            if not (
                self._may_add and name not in self._domain.constants and own[0] in self._domain.ancestors(types[0])
            ):
                raise InputError(f"{fact!r}: '{spelling}' has type {either(own)}, not {either(types)}")
            self.new[name] = self.new.get(name, (self._knowledge.scene.label(name),))[0], types[0]
        return name

    def _split(self, text: str) -> Sequence[str]:
        text = " ".join(text.translate(str.maketrans("“”", '""')).split())
        if text.startswith("(") and text.endswith(")"):
            lexer = shlex.shlex(text[1:-1], posix=True)
            lexer.whitespace_split, lexer.quotes, lexer.commenters = True, '"', ""
            try:
                return list(lexer)
            except ValueError:
                raise InputError(f"{text!r}: a quotation mark is missing") from None
        wordings = self._knowledge.scene.folder.fact_wording
        spoken = sorted(
            (wordings.keys() & self._domain.predicates.keys()) - self._knowledge.task.bookkeeping_predicates
        )
        for predicate in spoken:
            if parts := self._fit(text, predicate, wordings[predicate]):
                return parts
        forms = "".join(f'"{wordings[name]}", ' for name in spoken)
        raise InputError(f'{text!r} is no fact about known objects. Write {forms}"(predicate object ...)".')

    def _fit(self, text: str, predicate: str, wording: str) -> list[str] | None:
        pieces = re.split(r"\{([\w-]+)\}", wording)
        match = re.fullmatch("(.{1,200}?)".join(map(re.escape, pieces[::2])), text, re.IGNORECASE)
        slots = dict(zip((slot.lower() for slot in pieces[1::2]), match.groups(), strict=True)) if match else {}
        parts = [predicate]
        for parameter in self._domain.predicates[predicate]:
            spelling = slots.get(parameter.name[1:], "").strip('"')
            if self._knowledge.name_of(spelling) not in self._knowledge.now.universe.members(parameter.types):
                return None
            parts.append(spelling)
        return parts if match else None


def _find(name: str, declared: Iterable[str]) -> str | None:
    names = list(declared)
    return name if name in names else next((each for each in names if action_key(each) == action_key(name)), None)
