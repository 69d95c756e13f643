"""Mend the slips in a small model's line that code can be sure of."""

import re
from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement


def mended(statement: Statement, sentence: str, folder: DomainFolder) -> Statement:
    return _with_nouns(_right_way_round(_without_repeats(statement), folder), sentence)


def _without_repeats(statement: Statement) -> Statement:
    """Equal durations in a row mean something. A name twice in one list does not."""
    lists = [slot.name for slot in statement.template.slots if slot.shape == "each"]
    once = {name: tuple(dict.fromkeys(statement.fillers[name])) for name in lists}
    return replace(statement, fillers={**statement.fillers, **once})


def _right_way_round(statement: Statement, folder: DomainFolder) -> Statement:
    """A name such as "job B" says what it is. In a slot of another type, it has changed places."""
    slots = [slot for slot in statement.template.slots if not slot.value_kind]
    if len(slots) != 2 or any(len(statement.fillers[slot.name]) > 1 for slot in slots):
        return statement
    for slot, other in (slots, slots[::-1]):
        labelled = re.fullmatch(r"([^\W\d]{3,})(?: ?\d+| [A-Z])", statement.fillers[slot.name][0])
        noun = labelled[1].casefold() if labelled else ""
        if noun in other.types and not folder.ancestors(noun) & set(slot.types):
            swapped = {slot.name: statement.fillers[other.name], other.name: statement.fillers[slot.name]}
            return replace(statement, fillers={**statement.fillers, **swapped})
    return statement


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
