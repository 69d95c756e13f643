"""Which names are one thing. Only the user says so: code never merges two names, and asks where they are close."""

from collections.abc import Iterator, Sequence

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.general import NAME_FORMS, SAME_NAME
from llmp.domain.objects import Objects
from llmp.domain.plan_rules.forms import is_about_plan
from llmp.language.spelling import close_names
from llmp.language.words import name_key


def other_names(statements: Sequence[Statement]) -> dict[str, str]:
    """The name that each other name stands for, by the other name's key."""
    meant: dict[str, str] = {}
    for statement in statements:
        if statement.form.is_general and statement.form == SAME_NAME:
            alias, name = (meant.get(name_key(each), each) for each in statement.names())
            meant = {key: name if name_key(each) == name_key(alias) else each for key, each in meant.items()}
            meant[name_key(alias)] = name
    return meant


def with_one_name_each(statements: Sequence[Statement]) -> list[Statement]:
    """The statements about the world, with each other name replaced by the name that it stands for."""
    meant = other_names(statements)
    kept = [
        each for each in statements if not (each.form.is_general and (each.form in NAME_FORMS or is_about_plan(each)))
    ]
    if not meant:
        return kept
    return [each.with_words({name: meant.get(name_key(name), name) for name in each.names()}) for each in kept]


def doubtful_pairs(
    folder: DomainFolder, objects: Objects, statements: Sequence[Statement]
) -> Iterator[tuple[str, str]]:
    """Close names of one type. Two that stand in one statement, such as "a and b are different", are two things."""
    types = {label: objects.types[name] for name, label in objects.labels.items()}
    pairs = [pair for pair in close_names(types) if folder.are_related(*(types[name] for name in pair))]
    together = [set(map(name_key, each.names())) for each in statements] if pairs else []
    return (pair for pair in pairs if not any(keys.issuperset(map(name_key, pair)) for keys in together))
