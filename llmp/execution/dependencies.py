"""Which steps must wait for which, from the facts that they need, give and threaten."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from llmp.pddl import model as m
from llmp.pddl.analysis.formulas import effects_of
from llmp.pddl.evaluation import Changes, Situation
from llmp.pddl.logic import Binding, fluents, ground

Key = m.Fact | str
"""A fact or a value. A bare name stands for every fact of that predicate, which a derived predicate may read."""


@dataclass(frozen=True)
class Access:
    """What a step reads and what it changes, in the state that the plan has brought about by then."""

    reads: frozenset[Key]
    writes: frozenset[m.Fact]


def access_of(
    conditions: Sequence[m.Formula], effects: Sequence[m.Effect], binding: Binding, changes: Changes, state: Situation
) -> Access:
    reads = {key for condition in conditions for key in support(condition, binding, state)}
    for effect in effects:
        for inner in _bindings(effect.parameters, effect.condition, binding, state):
            reads.update(support(effect.condition, inner, state))
            if isinstance(effect.change, m.Update):
                read = fluents(effect.change.fluent, effect.change.value)
                reads.update(ground(each.function, each.terms, inner) for each in read)
    return Access(frozenset(reads), frozenset([*changes.added, *changes.deleted, *changes.values]))


def support(formula: m.Formula, binding: Binding, state: Situation) -> Iterator[Key]:
    """Facts that, as long as they stay as they are, keep the formula as true or as false as it is."""
    if isinstance(formula, m.Atom):
        reached = state.universe.reached.get(formula.predicate)
        yield from [ground(formula.predicate, formula.terms, binding)] if reached is None else reached
    elif isinstance(formula, m.Comparison):
        yield from (ground(each.function, each.terms, binding) for each in fluents(formula.left, formula.right))
    elif isinstance(formula, m.Not):
        yield from support(formula.part, binding, state)
    elif isinstance(formula, m.Imply):
        yield from support(m.Or((m.Not(formula.condition), formula.consequence)), binding, state)
    else:
        if isinstance(formula, m.And | m.Or):
            cases = [(part, binding) for part in formula.parts]
        else:
            guard = formula.part.condition if isinstance(formula.part, m.Imply) else m.TRUE
            guard = guard if isinstance(formula, m.Forall) else m.TRUE
            cases = [(formula.part, inner) for inner in _bindings(formula.parameters, guard, binding, state)]
        # One true part settles a disjunction, and one false part a conjunction.
        settling = isinstance(formula, m.Or | m.Exists)
        witness = next((case for case in cases if state.test(*case, settling)), None)
        for part, inner in [witness] if witness else cases:
            yield from support(part, inner, state)


def link(steps: Sequence[tuple[int, Access]], givers: Mapping[m.Fact, int]) -> dict[int, list[int]]:
    """The ids that each step waits for. Any order that keeps to them is as valid as the one given.

    `givers` holds the finished step that last changed each fact.
    """
    last: dict[Key, int] = dict(givers.items())
    readers: dict[Key, list[int]] = {}
    wholly_read = {key for _, access in steps for key in access.reads if isinstance(key, str)}
    links = {}
    for number, access in steps:
        # Changes to a predicate's facts commute with each other, but not with reading them all.
        whole = {key for key in access.reads if isinstance(key, str)}
        shared = {*(access.reads - whole), *(fact[0] for fact in access.writes if fact[0] in wholly_read)}
        before = {last[key] for key in shared if key in last}
        for key in access.writes | whole:
            before.update(readers.pop(key, ()), [last[key]] if key in last else ())
            last[key] = number
        for key in shared:
            readers.setdefault(key, []).append(number)
        links[number] = sorted(before - {number})
    return links


def link_in_time(
    steps: Sequence[tuple[int, Access, m.Number, m.Number]], givers: Mapping[m.Fact, int]
) -> dict[int, list[int]]:
    """Each step waits for those that share a fact with it and end before it starts. They come in order of start."""
    users: dict[Key, list[tuple[m.Number, m.Number, int, bool]]] = {}
    links = {}
    for number, access, start, end in steps:
        before = {givers[key] for key in access.reads if not isinstance(key, str) and key in givers}
        for key in {*access.reads, *access.writes, *(fact[0] for fact in access.writes)}:
            # As in `link`, it is the reader of a whole predicate who clashes with every other user of its name.
            clashes = key in (access.reads if isinstance(key, str) else access.writes)
            earlier = [user for user in users.setdefault(key, []) if user[1] <= start and (clashes or user[3])]
            # A step that one of these waits for need not be named again.
            implied = max((user[0] for user in earlier if user[3]), default=-1)
            before.update(user[2] for user in earlier if user[1] > implied or user[0] == implied)
            users[key].append((start, end, number, clashes))
        links[number] = sorted(before)
    return links


def useful(accesses: Sequence[Access], wanted: set[Key]) -> list[int]:
    """The positions of the steps that the wanted facts rest on."""
    wanted, kept = set(wanted), []
    for position in reversed(range(len(accesses))):
        access = accesses[position]
        if any(fact in wanted or fact[0] in wanted for fact in access.writes):
            wanted -= access.writes
            wanted |= access.reads
            kept.append(position)
    return kept[::-1]


def _bindings(
    parameters: tuple[m.Parameter, ...], guard: m.Formula, binding: Binding, state: Situation
) -> Iterator[Binding]:
    """All of them, less those that fail a guard which no action can change."""
    if parameters and isinstance(guard, m.Atom) and guard.predicate not in state.universe.reached:
        changes = (effect.change for effect in effects_of(state.universe.domain))
        if all(isinstance(change, m.Update) or change.atom.predicate != guard.predicate for change in changes):
            yield from state.bindings(parameters, guard, binding)
            return
    names = [parameter.name for parameter in parameters]
    for objects in product(*(state.universe.members(parameter.types) for parameter in parameters)):
        yield {**binding, **dict(zip(names, objects, strict=True))}
