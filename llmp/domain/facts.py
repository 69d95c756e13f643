"""From statements to the facts that the rules start from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.domain.names import with_one_name_each
from llmp.domain.objects import Objects
from llmp.domain.rules import Call, Constant
from llmp.domain.values import TIME_KINDS, Term, decimal_number
from llmp.language.numbers import whole_number
from llmp.language.words import name_key, name_words
from llmp.pddl.model import And, Atom, Problem

if TYPE_CHECKING:
    from llmp.domain.timeline.context import Mention, TimeContext

RuleFact = tuple[str, tuple[Term, ...]]

_SPEAKER = ("i", "me", "my", "myself", "我", "我自己", "自己")


def standing(statements: Sequence[Statement]) -> list[Statement]:
    """The single claims that hold once each correction has replaced the earlier ones that settle the same thing."""
    kept: list[Statement] = []
    for statement in statements:
        claims = list(statement.split())
        place = len(kept)
        for claim in claims if statement.is_correction else ():
            replaced = {index for index, earlier in enumerate(kept) if _replaces(claim, earlier)}
            # The order of statements can matter, as that of a job's steps does.
            place = min([place, *replaced])
            rests = (_rest(claim, each) if index in replaced else each for index, each in enumerate(kept))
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


def time_context(folder: DomainFolder, claims: Sequence[Statement]) -> "TimeContext | None":
    """None for a task without times."""
    mentions = [
        _mention(folder, claim, slot, position)
        for position, claim in enumerate(claims, 1)
        for slot in claim.form.slots
        if slot.value_kind in TIME_KINDS
    ]
    if not mentions:
        return None
    from llmp.domain.timeline.context import TimeContext

    return TimeContext(mentions)


def rule_facts(
    folder: DomainFolder, claims: Sequence[Statement], objects: Objects, times: "TimeContext | None" = None
) -> Iterator[RuleFact]:
    yield from _type_facts(folder, objects)
    yield from _name_facts(objects)
    if times and times.calendar.has_clock:
        first_day = times.calendar.first_day
        yield "clock", (Constant(first_day.family if first_day else "undated"),)
    lists: dict[tuple[Term, ...], int] = {}
    rows = 0
    for position, claim in enumerate(claims, 1):
        arguments: list[Term] = []
        for slot in claim.form.slots:
            if times and slot.value_kind in TIME_KINDS:
                terms = _time_terms(_mention(folder, claim, slot, position), times)
            else:
                terms = tuple(_term(slot, words, objects) for words in claim.fillers.get(slot.name, (UNNAMED,)))
            is_list = slot.shape == "ordered" or slot.value_kind == "period"
            if slot.shape == "ordered" and folder.roles.get(claim.form.name) == "row":
                rows += 1
                yield from (("grid", (rows, column, term)) for column, term in enumerate(terms, 1))
            arguments.append(lists.setdefault(terms, len(lists) + 1) if is_list else terms[0])
        yield claim.form.name, tuple(arguments)
        yield "said", (position, Constant(claim.form.name), tuple(arguments))
    for terms, number in lists.items():
        yield from (("nth", (number, index, term)) for index, term in enumerate(terms, 1))


def given_facts(folder: DomainFolder, problem: Problem, objects: Objects) -> Iterator[RuleFact]:
    """A PDDL problem's initial facts and plain goals, as `given_init(F)` and `given_goal(F)`."""
    yield from _type_facts(folder, objects)
    goals = problem.goal.parts if isinstance(problem.goal, And) else (problem.goal,)
    wanted = [(goal.predicate, *goal.terms) for goal in goals if isinstance(goal, Atom) and goal.predicate != "="]
    for name, facts in (("given_init", sorted(problem.facts)), ("given_goal", wanted)):
        yield from ((name, ((Call(fact[0].replace("-", "_")), *fact[1:]),)) for fact in facts)


def _replaces(correction: Statement, earlier: Statement) -> bool:
    """Of someone's several periods, a correction replaces only those that it restates."""
    if not _subjects(correction) & _subjects(earlier):
        return False
    if not (periods := _settled_periods(correction)):
        return True
    from llmp.language.times.periods import restates

    return restates(periods, _settled_periods(earlier))


def _rest(correction: Statement, earlier: Statement) -> Statement | None:
    """What stands of a replaced claim: "make it Tuesday" keeps the hours of "Monday, 9-5"."""
    slot = next((slot.name for slot in earlier.form.slots if slot.value_kind == "period"), None)
    if slot is None or correction.form != earlier.form:
        return None
    from llmp.language.times.periods import left_standing

    rest = left_standing(correction.fillers[slot], earlier.fillers[slot])
    return replace(earlier, fillers={**earlier.fillers, slot: rest}) if rest else None


def _settled_periods(claim: Statement) -> list[str]:
    return [words for slot, words in claim.filled() if slot.value_kind == "period" and slot.name in claim.form.settles]


def _subjects(claim: Statement) -> set[tuple[str, ...]]:
    if not claim.form.settles:
        return set()
    topic, *slots = claim.form.settles
    subjects: set[tuple[str, ...]] = {(topic,)}
    periods = {slot.name for slot in claim.form.slots if slot.value_kind == "period"}
    for slot in (name for name in slots if name not in periods):
        subjects = {(*each, name_key(words)) for each in subjects for words in claim.fillers.get(slot, (UNNAMED,))}
    return subjects


def _term(slot: Slot, words: str, objects: Objects) -> Term:
    if not slot.value_kind:
        return objects.name_of(slot, words)
    if slot.value_kind == "decimal":
        # The rules have only whole numbers, so they can do no more than hand this one on.
        return ("decimal", str(decimal_number(words)))
    value = whole_number(words)
    assert value is not None, "a statement holds only values that parse"
    return value


def _mention(folder: DomainFolder, claim: Statement, slot: Slot, position: int) -> "Mention":
    from llmp.domain.timeline.context import Mention

    return Mention(slot.types[0], claim.fillers[slot.name], folder.roles.get(claim.form.name, ""), position)


def _time_terms(mention: "Mention", times: "TimeContext") -> tuple[Term, ...]:
    """A duration is its seconds. A time or a period is `(Day,Start,End)`, and the day may be `any` or `elapsed`."""
    if mention.kind == "unit":
        return mention.words
    if mention.kind == "duration":
        return tuple(times.seconds(mention, index) for index in range(len(mention.words)))
    return tuple((Constant(day) if isinstance(day, str) else day, *span) for day, *span in times.stretches(mention))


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
