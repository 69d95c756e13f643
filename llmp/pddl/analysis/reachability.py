"""What could ever become true if actions never undid anything. What is unreachable here is truly unreachable."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Literal

from llmp.pddl import model as m
from llmp.pddl.analysis.formulas import effects_of
from llmp.pddl.logic import Binding, conjuncts
from llmp.pddl.queries import Universe

RuleKind = Literal["action", "effect", "axiom"]


class OutOfTimeError(Exception):
    """The analysis met its deadline before it had an answer."""


def ground(atom: m.Atom, binding: Binding) -> m.Fact:
    return (atom.predicate, *[binding.get(term, term) for term in atom.terms])


def changing_predicates(domain: m.Domain, problem: m.Problem) -> set[str]:
    """All others are static."""
    changed = {e.change.atom.predicate for e in effects_of(domain) if not isinstance(e.change, m.Update)}
    return changed | {each.fact[0] for each in problem.timed_literals} | {each.predicate for each in domain.axioms}


@dataclass(frozen=True, eq=False)
class Rule:
    """An action, one of its conditional effects, or an axiom. `atoms` and `others` together are its condition."""

    name: str
    parameters: tuple[m.Parameter, ...]
    atoms: tuple[m.Atom, ...]
    others: tuple[m.Formula, ...]
    adds: tuple[m.Atom, ...]
    deletes: tuple[m.Atom, ...]
    kind: RuleKind

    def bind(self, objects: tuple[str, ...]) -> Binding:
        return {parameter.name: name for parameter, name in zip(self.parameters, objects, strict=True)}


def rules_of(domain: m.Domain) -> Iterator[Rule]:
    """A durative action counts as one step that needs its start conditions, since it may bring about the rest."""
    schemas = [(a.name, a.parameters, a.precondition, a.effects) for a in domain.actions.values()]
    for timed in domain.durative_actions.values():
        schemas.append((timed.name, timed.parameters, timed.at_start, timed.start_effects + timed.end_effects))
    for name, parameters, precondition, effects in schemas:
        groups: dict[tuple[tuple[m.Parameter, ...], m.Formula], list[m.Effect]] = {((), m.TRUE): []}
        for effect in effects:
            groups.setdefault((effect.parameters, effect.condition), []).append(effect)
        for (extra, condition), group in groups.items():
            # A quantified variable that hides a parameter cannot share a rule with the precondition.
            hidden = {p.name for p in extra} & {p.name for p in parameters}
            outer = tuple(p for p in parameters if p.name not in hidden)
            kind: RuleKind = "effect" if extra or condition != m.TRUE else "action"
            yield _rule(kind, name, outer + extra, condition if hidden else m.And((precondition, condition)), group)
    for axiom in domain.axioms:
        head = m.Atom(axiom.predicate, tuple(p.name for p in axiom.parameters))
        yield _rule("axiom", axiom.predicate, axiom.parameters, axiom.body, [m.Effect(m.Add(head))])


def _rule(
    kind: RuleKind, name: str, parameters: tuple[m.Parameter, ...], condition: m.Formula, effects: list[m.Effect]
) -> Rule:
    parts = dict.fromkeys(conjuncts(condition))
    atoms = tuple(part for part in parts if isinstance(part, m.Atom) and part.predicate != "=")
    adds = tuple(effect.change.atom for effect in effects if isinstance(effect.change, m.Add))
    deletes = tuple(effect.change.atom for effect in effects if isinstance(effect.change, m.Delete))
    return Rule(name, parameters, atoms, tuple(part for part in parts if part not in atoms), adds, deletes, kind)


@dataclass(frozen=True)
class _Join:
    """How to match the rest of a rule once one atom has matched: each atom with its already known positions."""

    rule: Rule
    trigger: m.Atom | None
    rest: tuple[tuple[m.Atom, tuple[int, ...]], ...]
    free: tuple[m.Parameter, ...]
    allowed: Mapping[str, Mapping[str, None]]


class Reachability:
    """`facts` may hold at some time, `lasting` hold at all times, and `steps` may apply at some time.

    Raises OutOfTimeError at `deadline`.
    """

    def __init__(self, domain: m.Domain, problem: m.Problem, deadline: float) -> None:
        self.facts: set[m.Fact] = set()
        self.steps: dict[tuple[Rule, tuple[str, ...]], None] = {}
        self.rules = list(rules_of(domain))
        self._deadline = deadline
        self.lasting = set(problem.facts) - {each.fact for each in problem.timed_literals if not each.holds}
        self.members = Universe(domain, problem).members
        self._queue: deque[m.Fact] = deque()
        self._blocked: dict[tuple[Rule, tuple[str, ...]], Binding] = {}
        self._indexes: dict[str, dict[tuple[int, ...], dict[tuple[str, ...], list[m.Fact]]]] = defaultdict(dict)
        self._joins: dict[str | None, list[_Join]] = defaultdict(list)
        changing = changing_predicates(domain, problem)
        for rule in self.rules:
            self._check_time()
            for trigger in rule.atoms or (None,):
                self._joins[trigger.predicate if trigger else None].append(self._plan_join(rule, trigger))
        for join in self._joins[None]:
            self._extend(join, 0, {})
        # With the static facts first, most joins start from a changing fact and find the rest by index.
        start = sorted(problem.facts, key=lambda fact: (fact[0] in changing, fact))
        self.assume([*start, *(each.fact for each in problem.timed_literals if each.holds)])

    def assume(self, facts: Iterable[m.Fact], *, until: m.Formula | None = None) -> None:
        """Take the facts as true too, and work out what follows, or only enough of it to reach `until`."""
        for fact in facts:
            self._reach(fact)
        wanted = ground(until, {}) if isinstance(until, m.Atom) else None
        while True:
            while self._queue:
                if wanted in self.facts:
                    return
                self._follow(self._queue.popleft())
            before = len(self.steps)
            for (rule, _), binding in list(self._blocked.items()):
                self._try(rule, binding)
            if len(self.steps) == before:
                return

    def bindings(self, parameters: tuple[m.Parameter, ...], binding: Binding) -> Iterator[Binding]:
        names = [parameter.name for parameter in parameters]
        for objects in product(*(self.members(parameter.types) for parameter in parameters)):
            self._check_time()
            yield {**binding, **dict(zip(names, objects, strict=True))}

    def possible(self, formula: m.Formula, binding: Binding, value: bool = True) -> bool:
        """False only if the formula can never have that value."""
        match formula:
            case m.Atom("=", (left, right)):
                return (binding.get(left, left) == binding.get(right, right)) == value
            case m.Atom():
                return ground(formula, binding) in self.facts if value else ground(formula, binding) not in self.lasting
            case m.Not(part):
                return self.possible(part, binding, not value)
            case m.And(parts) | m.Or(parts):
                combine = all if isinstance(formula, m.And) == value else any
                return combine(self.possible(part, binding, value) for part in parts)
            case m.Imply(condition, consequence):
                return self.possible(m.Or((m.Not(condition), consequence)), binding, value)
            case m.Forall(parameters, part) | m.Exists(parameters, part):
                combine = all if isinstance(formula, m.Forall) == value else any
                return combine(self.possible(part, each, value) for each in self.bindings(parameters, binding))
        return True

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTimeError

    def _plan_join(self, rule: Rule, trigger: m.Atom | None) -> _Join:
        known = set(trigger.terms if trigger else ())
        remaining, rest = [atom for atom in rule.atoms if atom is not trigger], []
        while remaining:
            atom = min(remaining, key=lambda each: _join_cost(each, known))
            remaining.remove(atom)
            positions = tuple(i for i, term in enumerate(atom.terms, 1) if term in known or term[0] != "?")
            self._indexes[atom.predicate].setdefault(positions, {})
            rest.append((atom, positions))
            known.update(atom.terms)
        free = tuple(parameter for parameter in rule.parameters if parameter.name not in known)
        return _Join(rule, trigger, tuple(rest), free, {p.name: self.members(p.types) for p in rule.parameters})

    def _reach(self, fact: m.Fact) -> None:
        if fact not in self.facts:
            self.facts.add(fact)
            self._queue.append(fact)

    def _follow(self, fact: m.Fact) -> None:
        for positions, index in self._indexes[fact[0]].items():
            index.setdefault(tuple([fact[position] for position in positions]), []).append(fact)
        for join in self._joins[fact[0]]:
            binding = _match(join.trigger, fact, {}, join.allowed) if join.trigger else None
            if binding is not None:
                self._extend(join, 0, binding)

    def _extend(self, join: _Join, depth: int, start: Binding) -> None:
        pending = [(depth, start)]
        while pending:
            self._check_time()
            depth, binding = pending.pop()
            if depth == len(join.rest):
                for complete in self.bindings(join.free, binding) if join.free else (binding,):
                    self._try(join.rule, complete)
                continue
            atom, positions = join.rest[depth]
            key = tuple([binding.get(atom.terms[position - 1], atom.terms[position - 1]) for position in positions])
            for fact in self._indexes[atom.predicate][positions].get(key, ()):
                if (extended := _match(atom, fact, binding, join.allowed)) is not None:
                    pending.append((depth + 1, extended))

    def _try(self, rule: Rule, binding: Binding) -> None:
        step = (rule, tuple([binding[parameter.name] for parameter in rule.parameters]))
        if step in self.steps:
            return
        if rule.others:
            self._check_time()
            failed = next((part for part in rule.others if not self.possible(part, binding)), None)
            if failed is not None:
                if not _is_equality(failed):
                    self._blocked[step] = binding
                return
            self._blocked.pop(step, None)
        self.steps[step] = None
        for atom in rule.adds:
            self._reach(ground(atom, binding))
        for atom in rule.deletes:
            self.lasting.discard(ground(atom, binding))


def _join_cost(atom: m.Atom, known: set[str]) -> tuple[bool, int]:
    """Tests first, then atoms that are linked to what is known, with the fewest unknowns."""
    unknown = {term for term in atom.terms if term[0] == "?"} - known
    return bool(unknown) and known.isdisjoint(atom.terms), len(unknown)


def _match(atom: m.Atom, fact: m.Fact, binding: Binding, allowed: Mapping[str, Mapping[str, None]]) -> Binding | None:
    extended = dict(binding)
    for term, name in zip(atom.terms, fact[1:], strict=True):
        if term[0] != "?":
            if term != name:
                return None
        elif extended.setdefault(term, name) != name or name not in allowed[term]:
            return None
    return extended


def _is_equality(formula: m.Formula) -> bool:
    atom = formula.part if isinstance(formula, m.Not) else formula
    return isinstance(atom, m.Atom) and atom.predicate == "="
