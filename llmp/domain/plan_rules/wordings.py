"""The ways to speak of a domain's facts and actions in a rule."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from llmp.domain.folder import DomainFolder
from llmp.pddl.analysis.formulas import effects_of
from llmp.pddl.model import Parameter, Update

_SLOT = re.compile(r"\{([\w-]+)\}")
_MAX_SHORTENED_SLOTS = 6


@dataclass(frozen=True)
class Wording:
    """Fixed words around some of the parameters of a predicate or an action, which `slots` holds by position."""

    name: str
    is_action: bool
    parameters: tuple[Parameter, ...]
    literals: tuple[str, ...]
    slots: tuple[int, ...]

    def __str__(self) -> str:
        return self.say(["{" + each.name[1:] + "}" for each in self.parameters])

    def say(self, names: Sequence[str]) -> str:
        """With a name for each parameter."""
        filled = [*(names[slot] for slot in self.slots), ""]
        text = "".join(literal + name for literal, name in zip(self.literals, filled, strict=True))
        return text[:1].lower() + text[1:] if self.literals[0] else text

    @cached_property
    def patterns(self) -> list[re.Pattern[str]]:
        """For each literal. "The" may be left out, and "are" stands for "is"."""
        sources = []
        for literal in self.literals:
            source = re.escape(re.sub(r"\s+", " ", literal)).replace(r",\ ", r",\ ?")
            source = re.sub(r"(?i)\bthe\\ ", r"(?:the\\ )?", source)
            sources.append(re.sub(r"(?i)\bis\b", "(?:is|are)", source))
        sources[-1] += r"\Z"
        return [re.compile(source, re.IGNORECASE) for source in sources]


def usual_wordings(folder: DomainFolder) -> list[Wording]:
    """One for each fact that can change, and each action."""
    return [next(_full_wordings(folder, *each)) for each in _subjects(folder)]


def all_wordings(folder: DomainFolder) -> list[Wording]:
    full = [wording for each in _subjects(folder) for wording in _full_wordings(folder, *each)]
    return [*full, *(short for wording in full if wording.is_action for short in _shortened(wording))]


def is_bookkeeping(folder: DomainFolder, parameter: Parameter) -> bool:
    return all(folder.pddl.ancestors(each) & set(folder.bookkeeping) for each in parameter.types)


def _subjects(folder: DomainFolder) -> Iterator[tuple[str, bool, tuple[Parameter, ...]]]:
    pddl = folder.pddl
    changing = {each.change.atom.predicate for each in effects_of(pddl) if not isinstance(each.change, Update)}
    changing |= {axiom.predicate for axiom in pddl.axioms}
    for name, parameters in pddl.predicates.items():
        if name in changing and not any(is_bookkeeping(folder, each) for each in parameters):
            yield name, False, parameters
    for actions in (pddl.actions, pddl.durative_actions):
        yield from ((name, True, action.parameters) for name, action in actions.items())


def _full_wordings(
    folder: DomainFolder, name: str, is_action: bool, parameters: tuple[Parameter, ...]
) -> Iterator[Wording]:
    """The author's, if there is one, then `name(a, b)` and `(name a b)`."""
    positions = {each.name[1:]: position for position, each in enumerate(parameters)}
    pieces = _SLOT.split((folder.action_wording if is_action else folder.fact_wording).get(name, "").strip())
    if any(pieces) and all(slot.lower() in positions for slot in pieces[1::2]):
        slots = tuple(positions[slot.lower()] for slot in pieces[1::2])
        yield Wording(name, is_action, parameters, tuple(pieces[::2]), slots)
    slots = tuple(position for position, each in enumerate(parameters) if not is_bookkeeping(folder, each))
    for opening, between in ((f"{name}(", ", "), (f"({name}" + " " * bool(slots), " ")):
        literals = (opening, *[between] * (len(slots) - 1), ")") if slots else (f"{opening})",)
        yield Wording(name, is_action, parameters, literals, slots)


def _shortened(wording: Wording) -> Iterator[Wording]:
    """Without some later slots, each with the word before it: "set {item} down in {room}" gives "set {item} down"."""
    count = len(wording.slots)
    if wording.literals[-1] == ")" or count > _MAX_SHORTENED_SLOTS:
        return
    for size in range(count - 1):
        for kept in itertools.combinations(range(1, count), size):
            literals = _literals_around(wording.literals, (0, *kept))
            slots = tuple(wording.slots[index] for index in (0, *kept))
            yield Wording(wording.name, True, wording.parameters, literals, slots)


def _literals_around(literals: Sequence[str], kept: Sequence[int]) -> tuple[str, ...]:
    joined, pending = [], ""
    for index, literal in enumerate(literals[:-1]):
        if index in kept:
            joined.append(pending + literal)
            pending = ""
        else:
            pending += re.sub(r"\s*\S+\s*\Z", "", literal)
    return (*joined, pending + literals[-1])
