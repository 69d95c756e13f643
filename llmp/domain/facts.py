"""From statements to the facts that the rules start from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import UNNAMED, Slot, Statement
from llmp.domain.objects import Objects
from llmp.domain.rules import Call, Constant
from llmp.domain.values import VALUE_KINDS, Term
from llmp.domain.words import name_key, name_words
from llmp.pddl.model import And, Atom, Problem

RuleFact = tuple[str, tuple[Term, ...]]


def standing(statements: Sequence[Statement]) -> list[Statement]:
    """The single claims that hold once each correction has replaced the earlier ones that settle the same thing."""
    kept: list[Statement] = []
    for claim in (part for statement in statements for part in statement.split()):
        if claim.is_correction and (subjects := _subjects(claim)):
            kept = [earlier for earlier in kept if not subjects & _subjects(earlier)]
        kept.append(claim)
    return kept


def rule_facts(folder: DomainFolder, claims: Sequence[Statement], objects: Objects) -> Iterator[RuleFact]:
    yield from _type_facts(folder, objects)
    yield from _name_facts(objects)
    lists: dict[tuple[Term, ...], int] = {}
    for position, claim in enumerate(claims, 1):
        arguments: list[Term] = []
        for slot in claim.form.slots:
            terms = tuple(_term(slot, words, objects) for words in claim.fillers.get(slot.name, (UNNAMED,)))
            arguments.append(lists.setdefault(terms, len(lists) + 1) if slot.shape == "ordered" else terms[0])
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


def _subjects(claim: Statement) -> set[tuple[str, ...]]:
    if not claim.form.settles:
        return set()
    topic, *slots = claim.form.settles
    subjects: set[tuple[str, ...]] = {(topic,)}
    for slot in slots:
        subjects = {(*each, name_key(words)) for each in subjects for words in claim.fillers.get(slot, (UNNAMED,))}
    return subjects


def _term(slot: Slot, words: str, objects: Objects) -> Term:
    if not slot.value_kind:
        return objects.name_of(slot, words)
    value = VALUE_KINDS[slot.value_kind].parse(words)
    assert value is not None, "a statement holds only values that parse"
    return value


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
