"""From statements to the facts that the rules start from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from llmp.domain.corrections import replaced_by, rest_of
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.domain.names import with_one_name_each
from llmp.domain.objects import Objects
from llmp.domain.symbols import Call, Constant
from llmp.domain.timeline.mentions import Mention
from llmp.domain.timeline.rule_terms import TimeTerms
from llmp.domain.timeline.spells import Times
from llmp.domain.values import TIME_KINDS, VALUE_KINDS, Term, decimal_number
from llmp.errors import InputError
from llmp.language.times.periods import parse_moment
from llmp.language.words import name_key, name_words
from llmp.pddl.model import And, Atom, Problem

RuleFact = tuple[str, tuple[Term, ...]]

_SPEAKER = ("i", "me", "my", "myself", "我", "我自己", "自己")


def standing(statements: Sequence[Statement]) -> list[Statement]:
    """The single claims that hold once each correction has replaced the earlier ones that settle the same thing."""
    kept: list[Statement] = []
    for statement in statements:
        claims = list(statement.split())
        place = len(kept)
        for claim in claims if statement.is_correction else ():
            replaced = replaced_by(claim, kept)
            # The order of statements can matter, as that of a job's steps does.
            place = min([place, *replaced])
            rests = (rest_of(claim, each) if index in replaced else each for index, each in enumerate(kept))
            kept = list(filter(None, rests))
        kept[place:place] = claims
    return kept


def with_one_speaker(folder: DomainFolder, statements: Sequence[Statement]) -> Sequence[Statement]:
    """Each thing under one name. Where the domain has a speaker, "I", "me" and "我" are one."""
    statements = with_one_name_each(statements)
    if not folder.speaker:
        return statements

    def pronouns(statement: Statement) -> list[str]:
        names = [words for slot, words in statement.filled() if folder.speaker in slot.types]
        return [name for name in names if name.casefold() in _SPEAKER]

    used = [name for statement in statements for name in pronouns(statement)]
    speaker = "我" if "我" in used else "me"
    return [each.with_words(dict.fromkeys(pronouns(each), speaker)) for each in statements] if used else statements


def time_context(folder: DomainFolder, claims: Sequence[Statement]) -> TimeTerms:
    return TimeTerms(list(_mentions(folder, claims).values()), folder.anchor, folder.rules)


def moment_in(folder: DomainFolder, statements: Sequence[Statement], words: str) -> int:
    """The seconds on a task's timeline that these words name, as the start of something would."""
    if parse_moment(words) is None:
        raise InputError(f'"{words}" is no time.')
    mentions = list(_mentions(folder, standing(with_one_speaker(folder, statements))).values())
    own = TimeTerms(mentions, folder.anchor, folder.rules).timeline
    timeline = TimeTerms([*mentions, mention := Mention("moment", (words,))], folder.anchor, folder.rules).timeline
    moment = timeline.moment(mention)[0]
    if timeline.has_clock(mention):
        timeline.question_day(mention)
    if timeline.calendar.has_clock != own.calendar.has_clock:
        raise InputError(f'The task has no clock times. Give the time since the start, not "{words}".')
    if timeline.calendar != own.calendar:
        raise InputError(f'The task does not say on which day it starts, so "{words}" cannot be placed.')
    if questions := timeline.doubts.questions:
        raise InputError(questions[0])
    return moment


def rule_facts(
    folder: DomainFolder, claims: Sequence[Statement], objects: Objects, times: TimeTerms
) -> Iterator[RuleFact]:
    yield from _type_facts(folder, objects)
    yield from _name_facts(objects)
    mentions = _mentions(folder, claims)
    lists: dict[tuple[tuple[Term, ...], Times | None], int] = {}
    zones: dict[str, str] = {}
    rows = 0
    for position, claim in enumerate(claims, 1):
        arguments: list[Term] = []
        for slot in claim.form.slots:
            if mention := mentions.get((position, slot.name)):
                terms = times.terms(mention)
            else:
                terms = tuple(_term(slot, words, objects) for words in claim.fillers.get(slot.name, (UNNAMED,)))
            if slot.shape == "ordered" and folder.roles.get(claim.form.name) == "row":
                rows += 1
                yield from (("grid", (rows, column, term)) for column, term in enumerate(terms, 1))
            if slot.value_kind == "time-zone" and arguments:
                zones[str(arguments[0])] = str(terms[0])
            if mention and slot.value_kind == "period":
                meaning = times.timeline.times(mention)
                arguments.append(number := lists.setdefault((terms, meaning), len(lists) + 1))
                times.periods.setdefault(number, (mention, meaning))
            else:
                is_list = slot.shape == "ordered"
                arguments.append(lists.setdefault((terms, None), len(lists) + 1) if is_list else terms[0])
        yield claim.form.name, tuple(arguments)
        yield "said", (position, Constant(claim.form.name), tuple(arguments))
    for (terms, _), number in lists.items():
        yield from (("nth", (number, index, term)) for index, term in enumerate(terms, 1))
    yield from times.facts(zones) if mentions else ()


def given_facts(folder: DomainFolder, problem: Problem, objects: Objects) -> Iterator[RuleFact]:
    """A PDDL problem's initial facts and plain goals, as `given_init(F)` and `given_goal(F)`."""
    yield from _type_facts(folder, objects)
    goals = problem.goal.parts if isinstance(problem.goal, And) else (problem.goal,)
    wanted = [(goal.predicate, *goal.terms) for goal in goals if isinstance(goal, Atom) and goal.predicate != "="]
    for name, facts in (("given_init", sorted(problem.facts)), ("given_goal", wanted)):
        yield from ((name, ((Call(fact[0].replace("-", "_")), *fact[1:]),)) for fact in facts)


def _term(slot: Slot, words: str, objects: Objects) -> Term:
    if not slot.value_kind:
        return objects.name_of(slot, words)
    if slot.value_kind == "decimal":
        # The rules have only whole numbers, so they can do no more than hand this one on.
        return ("decimal", str(decimal_number(words)))
    value = VALUE_KINDS[slot.value_kind].parse(words)
    assert value is not None, "a statement holds only values that parse"
    return cast(Term, value)


def _mentions(folder: DomainFolder, claims: Sequence[Statement]) -> dict[tuple[int, str], Mention]:
    """By the claim's position and the slot's name. A time is in the zone of the one whom its statement begins with."""
    roles = [folder.roles.get(claim.form.name, "") for claim in claims]
    zones = {
        name_key(claim.names()[0]): words
        for claim in claims
        for slot, words in claim.filled()
        if slot.value_kind == "time-zone" and claim.names()
    }
    mentions = {(0, ""): Mention("", (), "backward")} if "backward" in roles else {}
    for position, (claim, role) in enumerate(zip(claims, roles, strict=True), 1):
        for slot in (each for each in claim.form.slots if each.value_kind in TIME_KINDS):
            zone = zones.get(name_key(claim.names()[0]), "") if zones and claim.names() else ""
            mentions[position, slot.name] = Mention(slot.types[0], claim.fillers[slot.name], role, position, zone)
    return mentions


def _type_facts(folder: DomainFolder, objects: Objects) -> Iterator[RuleFact]:
    constants = {name: types[0] for name, types in folder.pddl.constants.items()}
    for name, type_name in {**constants, **objects.types}.items():
        yield from (("is", (name, Constant(each.replace("-", "_")))) for each in sorted(folder.ancestors(type_name)))


def _name_facts(objects: Objects) -> Iterator[RuleFact]:
    words = {name: tuple(name_words(label)) for name, label in objects.labels.items()}
    named = defaultdict(list)
    for name, run in words.items():
        named[run].append(name)
    for position, (name, run) in enumerate(words.items(), 1):
        yield "position", (name, position)
        yield from (("word", (name, word)) for word in run)
        for start in range(len(run)):
            for end in range(start + 1, len(run) + 1):
                yield from (("mentions", (name, other)) for other in named.get(run[start:end], ()) if other != name)
