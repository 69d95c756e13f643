"""Read without a model a relation that is told in passing, as where a depot lies in "at the depot in Graz"."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.objects import Objects
from llmp.domain.statements import Passage
from llmp.language.words import mentioned, name_key

# From the strongest break to the weakest.
_BREAKS = (r";|\b(?:while|whereas|but)\b", r", and\b", r",", r"\band\b")
_MOVES = re.compile(r"\b(?:to|from|between|for|not|except|outside|near|nor)\b|n't\b|[到从往不]", re.IGNORECASE)


def with_neighbours(passages: Sequence[Passage], folder: DomainFolder) -> list[Passage]:
    """Fills each `nearby` form for the members that no statement places, where the text gives them one owner."""
    result = list(passages)
    for form in (form for form in folder.forms if folder.roles.get(form.name) == "nearby" and len(form.slots) == 2):
        statements = [each for passage in passages for each in passage.statements]
        objects, (owner, member) = Objects(folder, statements), form.slots
        owners, members = (
            [label for name, label in objects.labels.items() if slot.types[0] in folder.ancestors(objects.types[name])]
            for slot in form.slots
        )
        placed = {name_key(name) for each in statements if each.form == form for name in each.names()}
        found = defaultdict[str, dict[str, int]](dict)
        for index, passage in enumerate(passages if owners else ()):
            for its_owner, name in _pairs(passage.sentence, owners, members, _BREAKS):
                found[name].setdefault(its_owner, index)
        for name, options in found.items():
            if len(options) == 1 and name_key(name) not in placed:
                ((its_owner, index),) = options.items()
                said = Statement.plain(form, {owner.name: (its_owner,), member.name: (name,)})
                result[index] = Passage(result[index].sentence, [*result[index].statements, said])
    return result


def _pairs(
    text: str, owners: Collection[str], members: Collection[str], breaks: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """An owner and a member that a piece of the text names, with no other and no word of motion."""
    names = mentioned(text, [*owners, *members])
    named_owners, named_members = ([name for name in names if name in kind] for kind in (owners, members))
    if len(named_owners) == len(named_members) == 1 and not _MOVES.search(text):
        yield named_owners[0], named_members[0]
    elif named_owners and named_members and breaks:
        for piece in re.split(breaks[0], text):
            yield from _pairs(piece, owners, members, breaks[1:])
