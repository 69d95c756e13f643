"""What code can do about a small model's slips, with the worked examples as the judge and at no cost in tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Slot, Statement
from llmp.domain.objects import Objects
from llmp.domain.statements import parse_statement
from llmp.language.lexicons import LEXICON
from llmp.language.words import has_any, mentioned, name_key, singular, words_of
from llmp.reading.coverage import Names
from llmp.reading.matching import fillers_of, match, stems
from llmp.reading.vocabulary import Vocabulary

_PRESENT_TAGS = ("now:", "start:")
_BARE_WORDS = 9
_MOST_SLOTS = 4


def in_mood(forms: Sequence[Form], clause: str, lead: str, has_wished: bool) -> list[Form]:
    """Before any wish, "the mug is in the hall" says how things stand. Under "What I want:", it is a wish."""
    is_bare = len(words_of(clause)) <= _BARE_WORDS and not has_any(f"{lead} {clause}", LEXICON.present)
    if has_any(lead, LEXICON.wishes) and is_bare and "to" not in words_of(clause):
        return [form for form in forms if not str(form.templates[0]).startswith(_PRESENT_TAGS)]
    return [form for form in forms if not form.is_goal] if is_plain_fact(clause) and not has_wished else list(forms)


def is_plain_fact(clause: str, around: str = "") -> bool:
    is_wished = has_any(f"{around} {clause}", LEXICON.wishes | {"to", "for", "until", "so"})
    return has_any(clause, LEXICON.copulas) and not is_wished


def siblings(statement: Statement, forms: Sequence[Form], folder: DomainFolder) -> Iterator[Statement]:
    """The same names and values in another form, or in each other's slots."""
    slots = statement.template.slots

    def takes(new: Slot, old: Slot) -> bool:
        if new.value_kind or old.value_kind:
            return new.value_kind == old.value_kind and (new.shape != "one" or len(statement.fillers[old.name]) == 1)
        is_related = any(folder.are_related(one, other) for one in new.types for other in old.types)
        keeps_order = (new.shape == "ordered") == (old.shape == "ordered")
        return is_related and keeps_order and (new.shape != "one" or len(statement.fillers[old.name]) == 1)

    for form in sorted(forms, key=lambda form: form != statement.form) if len(slots) <= _MOST_SLOTS else ():
        for template in (each for each in form.templates if len(each.slots) == len(slots)):
            for order in (each for each in permutations(slots) if all(map(takes, template.slots, each))):
                fillers = {
                    new.name: statement.fillers[old.name] for new, old in zip(template.slots, order, strict=True)
                }
                if (form, fillers) != (statement.form, statement.fillers):
                    literals = tuple(wordings[0] for wordings in template.wordings)
                    yield replace(statement, form=form, template=template, literals=literals, fillers=fillers)


def refitted(statements: list[Statement], forms: Sequence[Form], folder: DomainFolder) -> Iterator[list[Statement]]:
    """The statements with one of them changed for a sibling."""
    for index, statement in enumerate(statements):
        for sibling in (
            siblings(statement, forms, folder) if statement.template.slots else twins(statement, forms, folder)
        ):
            yield [*statements[:index], sibling, *statements[index + 1 :]]


def has_type_conflict(statements: Sequence[Statement], folder: DomainFolder) -> bool:
    """Whether the last statement uses a name as something else than the others do."""
    names = set(map(name_key, statements[-1].names()))
    sharing = [each for each in statements if names.intersection(map(name_key, each.names()))]
    return any(name_key(name) in names for _, name in Objects(folder, sharing).conflicts)


def contradicts(statement: Statement, others: Sequence[Statement]) -> bool:
    """Whether another statement settles the same thing differently, as a second starting place does."""

    def settled(of: Statement) -> dict[tuple[str, ...], list[str]]:
        return {
            (*each.form.settles[:1], *(name_key("".join(each.fillers.get(s, ()))) for s in each.form.settles[1:])): [
                name_key(words) for _, words in each.filled()
            ]
            for each in (of.split() if of.form.settles else ())
        }

    own = settled(statement)
    return any(own.get(subject, how) != how for other in others for subject, how in settled(other).items())


def is_void(statement: Statement, clause: str, scenery: set[str]) -> bool:
    """As "the hall is in the hall" is, or "mug is in mug shelf" where there is no such shelf, or a pile of one."""
    names = statement.names()
    made_up = [name for name in names if " " in name and not mentioned(clause, [name])]
    holds_another = any(other.islower() and other in name.split() for name in made_up for other in names)
    is_lone = [slot.shape for slot in statement.template.slots] == ["ordered"] and len(names) == 1
    is_repeated = len(set(map(name_key, names))) < len(names)
    return (
        holds_another
        or is_repeated
        or not scenery.isdisjoint(names)
        or (is_lone and not has_any(clause, LEXICON.marked))
    )


def twins(statement: Statement, forms: Sequence[Form], folder: DomainFolder) -> Iterator[Statement]:
    """The siblings that a model most often means: the same names the other way round, or as a goal for a fact."""
    for other in siblings(statement, forms, folder):
        is_mirrored = other.form.is_goal != statement.form.is_goal and other.names() == statement.names()
        if other.form == statement.form or (is_mirrored and _wording(other) == _wording(statement)):
            yield other


def with_known_names(statement: Statement, clause: str, names: Names, vocabulary: Vocabulary) -> Statement:
    """Takes "the booth" for the one spray booth named before. The checks then have the user confirm that.

    A word that the examples put beside names, as the "block" of "red block", is no part of what tells names apart.
    """
    beside = {stem for word in vocabulary.kinds | vocabulary.words_for([statement], False) for stem in stems(word)}
    meant = {}
    for _, slot, name in fillers_of([statement]):
        if slot.value_kind or names.types_of(name):
            continue
        own = set(stems(name))
        # The model may string a known name together with another one of the clause.
        is_pieced_together = not mentioned(clause, [name]) and all(map(names.types_of, name.split()))
        alike = [
            known
            for known in names.spellings.values()
            if names.types_of(known) & set(slot.types) and known not in statement.names()
            if own <= (its := set(stems(known))) or (its < own and (own - its <= beside or is_pieced_together))
        ]
        is_counted = any(each.value_kind == "count" for each in statement.form.slots)
        is_plural = len(alike) == 1 and singular(name) == singular(alike[0]) and not is_counted
        if len(alike) == 1 and not is_plural:
            both = [statement, statement.with_words({name: alike[0]})]
            if own > set(stems(alike[0])) or len(match(clause, both).left) == len(match(clause, both[:1]).left):
                meant[name] = alike[0]
    return statement.with_words(meant)


def with_near_referent(statement: Statement, clause: str, near: Sequence[str], names: Names) -> Statement:
    """In "Oak is on the table, with Elm on it", "it" is no block of an earlier sentence."""
    meant = {}
    for (_, slot, name), missing in match(clause, [statement]).lacking.items():
        is_borrowed = len(missing) == len(stems(name)) or any(map(str.isdigit, missing))
        fitting = [each for each in near if names.types_of(each) == set(slot.types) and each not in statement.names()]
        if is_borrowed and fitting and name not in near and has_any(clause, LEXICON.pronouns):
            meant[name] = fitting[0]
    return statement.with_words(meant)


def tidied(statements: Sequence[Statement], names: Names, vocabulary: Vocabulary) -> list[Statement]:
    """Each name has one spelling, each verb agrees, and "the truck" in a list gets its own statement."""
    spellings, tidy = dict(names.spellings), []
    for each in statements:
        each = each.with_words({name: spellings.setdefault(name_key(name), name) for name in each.names()})
        if vocabulary.unnamed.keys().isdisjoint(each.names()):
            tidy.append(_agreeing(each))
        else:
            singles = (replace(one, literals=tuple(its[0] for its in one.template.wordings)) for one in each.split())
            tidy += [parse_statement(str(one), vocabulary.forms) or one for one in singles]
    return list({str(each): each for each in tidy}.values())


def _agreeing(statement: Statement) -> Statement:
    """The verb after a list takes its second wording, which is the plural, and after "I" the first person's."""
    template = statement.template
    if not template.slots or template.slots[0].value_kind:
        return statement
    subject, verbs = statement.fillers[template.slots[0].name], template.wordings[1]
    others = [each for each in verbs if each.split()[:1] != verbs[0].split()[:1]]
    if not others or (len(subject) == 1 and subject != ("I",)):
        return statement
    verb = next((each for each in others if " am " in each and subject == ("I",)), others[0])
    return replace(statement, literals=(statement.literals[0], verb, *statement.literals[2:]))


def _wording(statement: Statement) -> list[str]:
    return [wordings[0].rpartition(":")[2] for wordings in statement.template.wordings]
