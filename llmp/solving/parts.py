"""Cut a goal about hundreds of separate things into parts, each a small task without the other things.

A planner's work grows with the things times the plan's length, and it first lists every step that each thing could
take part in anywhere. In parts, the work grows with the things alone. Nothing here is a proof: a part may have no plan
although the whole has one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from llmp.pddl import model as m
from llmp.pddl.analysis.reachability import changing_predicates
from llmp.pddl.logic import conjoin, conjuncts

MANY = 50
"""From this many separate things on, a task is tried in parts."""

# No name from a file has a space.
PART = "part of a task"
_ALLOWED = "allowed {}"


@dataclass(frozen=True)
class Lot:
    """Things that facts or goals tie to each other, and the goals about them."""

    things: frozenset[str]
    goals: tuple[m.Atom, ...]


class Parts:
    """`lots` are in the order in which to take them. The goals in `rest`, such as where a robot ends, come last."""

    def __init__(self, domain: m.Domain, problem: m.Problem) -> None:
        self._domain, self._problem = domain, problem
        goals = list(dict.fromkeys(conjuncts(problem.goal)))
        atoms = [goal for goal in goals if isinstance(goal, m.Atom) and goal.terms]
        self._positions = _subject_positions(atoms, problem)
        subjects = {a.terms[self._positions[a.predicate]] for a in atoms if a.predicate in self._positions}
        subjects &= problem.objects.keys()
        # Things of the same type that have no goal only make each part larger.
        types = {problem.objects[name] for name in subjects} - {("object",)}
        self._things = subjects | {name for name, its in problem.objects.items() if its in types}
        self.lots = _lots(self._things, atoms, problem.facts)
        self.rest = [goal for goal in goals if not isinstance(goal, m.Atom) or self._things.isdisjoint(goal.terms)]

    def task(self, now: m.Problem, lots: Sequence[Lot], *, is_last: bool, direct: bool) -> tuple[m.Domain, m.Problem]:
        """The task of meeting these lots' goals from the state `now`.

        In a `direct` one, a thing is put nowhere but where its goal wants it, and counters stay near their values.
        """
        kept = {name for lot in lots for name in lot.things}
        goals: list[m.Formula] = [goal for lot in lots for goal in lot.goals]
        goals += self.rest if is_last else []
        wanted = [(goal.predicate, *goal.terms) for goal in goals if isinstance(goal, m.Atom)]
        part = _without(replace(now, name=PART, goal=m.And(tuple(goals))), self._things - kept)
        if not direct:
            return self._domain, part
        part = _without(part, _far_rungs(self._domain, part, len(kept)))
        return self._only_towards(part, wanted, kept)

    def _only_towards(
        self, part: m.Problem, wanted: Sequence[m.Fact], kept: Collection[str]
    ) -> tuple[m.Domain, m.Problem]:
        domain = self._domain
        types = {self._problem.objects[name] for name in kept}
        above = set[str]().union(*(domain.ancestors(name) for each in types for name in each))

        def guards(action: m.Action) -> Iterable[m.Atom]:
            parameters = {parameter.name: parameter.types for parameter in action.parameters}
            for effect in action.effects:
                if isinstance(effect.change, m.Add) and effect == m.Effect(effect.change):
                    atom = effect.change.atom
                    subject = atom.terms[self._positions[atom.predicate]] if atom.predicate in self._positions else ""
                    if not above.isdisjoint(parameters.get(subject, ())):
                        yield m.Atom(_ALLOWED.format(atom.predicate), atom.terms)

        actions = {
            name: replace(action, precondition=conjoin([action.precondition, *guards(action)]))
            for name, action in domain.actions.items()
        }
        predicates = {_ALLOWED.format(name): domain.predicates[name] for name in self._positions}
        allowed = {(_ALLOWED.format(fact[0]), *fact[1:]) for fact in wanted if fact[0] in self._positions}
        return (
            replace(domain, actions=actions, predicates={**domain.predicates, **predicates}),
            replace(part, facts=part.facts | allowed),
        )


def _subject_positions(goals: Sequence[m.Atom], problem: m.Problem) -> dict[str, int]:
    """For each predicate with many goals, the argument that they are about: the one that varies most."""
    names = defaultdict[tuple[str, int], set[str]](set)
    for goal in goals:
        for position, name in enumerate(goal.terms):
            names[goal.predicate, position].add(name)
    mentions = Counter(name for fact in problem.facts for name in fact[1:])
    ranked = sorted(names, key=lambda key: (len(names[key]), -sum(mentions[name] for name in names[key])))
    return {predicate: position for predicate, position in ranked if len(names[predicate, position]) >= MANY}


def _lots(things: set[str], goals: Sequence[m.Atom], facts: Collection[m.Fact]) -> list[Lot]:
    """Unusual lots come first, as a thing in hand may be in the way. Those with the same start and end follow on."""
    groups = {name: {name} for name in things}
    for terms in (*(fact[1:] for fact in facts), *(goal.terms for goal in goals)):
        first, *others = sorted((groups[name] for name in terms if name in things), key=len, reverse=True) or [set()]
        for group in others:
            if group is not first:
                first |= group
                groups.update(dict.fromkeys(group, first))
    leaders = {id(group): min(group) for group in {id(group): group for group in groups.values()}.values()}
    starts, ends = defaultdict[str, list[m.Fact]](list), defaultdict[str, list[m.Atom]](list)
    for fact in facts:
        if name := next((name for name in fact[1:] if name in things), None):
            starts[leaders[id(groups[name])]].append(tuple("" if each in things else each for each in fact))
    for goal in goals:
        if name := next((name for name in goal.terms if name in things), None):
            ends[leaders[id(groups[name])]].append(goal)
    shapes = {leader: frozenset(fact[0] for fact in starts[leader]) for leader in leaders.values()}
    counts = Counter(shapes.values())

    def order(leader: str) -> tuple[int, list[m.Fact], list[str], str]:
        places = [name for goal in ends[leader] for name in goal.terms if name not in things]
        return counts[shapes[leader]], sorted(starts[leader]), places, leader

    needed = [leader for leader in shapes if ends[leader] or counts[shapes[leader]] < max(counts.values())]
    return [Lot(frozenset(groups[leader]), tuple(ends[leader])) for leader in sorted(needed, key=order)]


def _far_rungs(domain: m.Domain, part: m.Problem, reach: int) -> set[str]:
    """A domain without numbers counts on a ladder of objects. These are the rungs that so many things cannot reach."""
    changing = changing_predicates(domain, part)
    ups, downs = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for fact in part.facts:
        if fact[0] not in changing and len(fact) > 2 and part.objects.get(fact[-2], 0) == part.objects.get(fact[-1]):
            ups[fact[-2]].add(fact[-1])
            downs[fact[-1]].add(fact[-2])
    linked = ups.keys() | downs.keys()
    tangled = {part.objects[name] for name in linked if len(ups[name]) > 1 or len(downs[name]) > 1}
    rungs = {name for name in linked if part.objects[name] not in tangled}
    near = rungs & {name for fact in part.facts if fact[0] in changing for name in fact[1:]}
    near |= rungs & {name for goal in conjuncts(part.goal) if isinstance(goal, m.Atom) for name in goal.terms}
    for _ in range(reach):
        near |= {other for name in near for other in ups[name] | downs[name]}
    return rungs - near


def _without(problem: m.Problem, names: set[str]) -> m.Problem:
    return replace(
        problem,
        objects={name: types for name, types in problem.objects.items() if name not in names},
        facts=frozenset(fact for fact in problem.facts if names.isdisjoint(fact[1:])),
        values={fact: value for fact, value in problem.values.items() if names.isdisjoint(fact[1:])},
    )
