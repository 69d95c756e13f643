"""Mend the slips in a small model's line that code can be sure of."""

import re
from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Slot, Statement
from llmp.domain.statements import Passage
from llmp.language.words import mentioned, mentions, name_runs
from llmp.reading.shapes import KnownNames


def mended(statement: Statement, sentence: str, folder: DomainFolder, before: Sequence[Passage]) -> Statement:
    statement = _regrouped(_without_repeats(_with_plurals(statement, sentence)), sentence)
    return _with_nouns(_right_way_round(statement, folder, before), sentence)


def _with_plurals(statement: Statement, sentence: str) -> Statement:
    """The model likes to call "the tiles" tile."""
    bare = [name for name in statement.names() if name[-1].islower() and not mentioned(sentence, [name])]
    return statement.with_words({name: f"{name}s" for name in bare if mentioned(sentence, [f"{name}s"])})


def _regrouped(statement: Statement, sentence: str) -> Statement:
    """In "a, b and c lead to d", the model may take a for the subject and all the others for its objects."""
    slots, names = statement.template.slots, statement.names()
    if [(slot.shape, slot.value_kind) for slot in slots] != [("each", None)] * 2 or len(mentions(sentence, names)) < 4:
        return statement
    runs = name_runs(sentence, names)
    if len(runs) != 2 or len(runs[0]) < 3 or sorted(runs[0] + runs[1]) != sorted(names):
        return statement
    is_split = statement.fillers[slots[0].name] == runs[0][:1]
    return replace(statement, fillers={slots[0].name: runs[0], slots[1].name: runs[1]}) if is_split else statement


def _without_repeats(statement: Statement) -> Statement:
    """Equal durations in a row mean something. A name twice in one list does not."""
    lists = [slot.name for slot in statement.template.slots if slot.shape == "each" or slot.value_kind == "period"]
    once = {name: tuple(dict.fromkeys(statement.fillers[name])) for name in lists}
    return replace(statement, fillers={**statement.fillers, **once})


def _right_way_round(statement: Statement, folder: DomainFolder, before: Sequence[Passage]) -> Statement:
    """A name's noun, as in "job B", or its earlier use says what it is. In the other's slot, it has changed places."""
    slots = [slot for slot in statement.template.slots if not slot.value_kind]
    if len(slots) != 2:
        return statement
    known = KnownNames()
    known.add(each for passage in before for each in passage.statements)

    def fits(name: str, slot: Slot) -> bool:
        labelled = re.fullmatch(r"([^\W\d]{3,})(?: ?\d+| [A-Z])", name)
        nouns = {labelled[1].casefold()} & {kind for each in slots for kind in each.types} if labelled else set()
        types = nouns or known.types_of(name)
        return not types or any(folder.are_related(kind, other) for kind in types for other in slot.types)

    placed = [(name, a, b) for a, b in (slots, slots[::-1]) for name in statement.fillers[a.name]]
    has_room = all(b.shape != "one" or len(statement.fillers[a.name]) == 1 for _, a, b in placed)
    if all(fits(name, a) for name, a, _ in placed) or not has_room or not all(fits(name, b) for name, _, b in placed):
        return statement
    swapped = {b.name: statement.fillers[a.name] for _, a, b in placed}
    return replace(statement, fillers={**statement.fillers, **swapped})


def _with_nouns(statement: Statement, sentence: str) -> Statement:
    """The Porto truck is not a truck called Porto, which may be a city's name too."""
    fillers = dict(statement.fillers)
    for literal, slot in zip(statement.literals, statement.template.slots, strict=False):
        noun = slot.types[0]
        if literal.endswith(f" {noun} "):
            fillers[slot.name] = tuple(
                f"{name} {noun}" if name.istitle() and name.isalpha() and f"{name} {noun}" in sentence else name
                for name in fillers[slot.name]
            )
    return replace(statement, fillers=fillers)
