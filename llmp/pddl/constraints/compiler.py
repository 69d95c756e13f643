"""A task with constraints to one without, whose plans are the same.

The actions keep their names and parameters. They gain conditions, and conditional effects on new facts.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from llmp.pddl import model as m
from llmp.pddl.constraints.instances import bound
from llmp.pddl.constraints.preferences import without_preferences
from llmp.pddl.constraints.trackers import FALSE, Tracker, UncompilableError, negated, track
from llmp.pddl.counting import as_count
from llmp.pddl.logic import conjoin, conjuncts, fluents, ground, symbols, walk
from llmp.pddl.queries import Universe
from llmp.pddl.requirements import domain_requirements
from llmp.pddl.states import World
from llmp.pddl.writer import name_rule

_TIMED = ("within", "always-within", "hold-during", "hold-after")


def compile_away(domain: m.Domain, problem: m.Problem) -> tuple[tuple[m.Domain, m.Problem], list[str]]:
    """The task without preferences or constraints, and a message for each constraint that had to be left out.

    In a timed task, steps that touch what an `always` reads can no longer start at the very same instant.
    """
    domain, problem = without_preferences(domain, problem)
    compiler, left_out = _Compiler(domain, problem), []
    for rule in (*domain.constraints, *problem.constraints):
        try:
            compiler.add(rule)
        except UncompilableError as error:
            left_out.append(f"no backend can honour {name_rule(rule)}: {error}")
    return compiler.task(), left_out


class _Compiler:
    def __init__(self, domain: m.Domain, problem: m.Problem) -> None:
        self.domain, self.problem = domain, problem
        self.is_timed = bool(domain.durative_actions or problem.timed_literals)
        self.actions: dict[str, m.Action | m.DurativeAction] = {**domain.actions, **domain.durative_actions}
        self.predicates = dict(domain.predicates)
        self.axioms = list(domain.axioms)
        self.goals: list[m.Formula] = []
        self.invariants: list[m.Formula] = []
        self.conditions: dict[str, list[m.Formula]] = {name: [] for name in self.actions}
        self.effects: dict[str, list[m.Effect]] = {name: [] for name in self.actions}
        self.named: set[str] = set()
        self._numbers = count(1)
        self._world = World(domain, problem)
        rules = [*domain.constraints, *problem.constraints]
        # Planners multiply disjunctions out, unless each is hidden in a derived predicate. Numeric ones have none.
        plain = replace(domain, constraints=tuple(rules))
        self._derives = len(rules) > 2 and not self.is_timed and ":numeric-fluents" not in domain_requirements(plain)

    def add(self, rule: m.PlanRule) -> None:
        # The rule's variables come to stand among an action's own.
        fresh = {each.name: f"?rule-{next(self._numbers)}" for each in rule.parameters}
        parameters = tuple(m.Parameter(fresh[each.name], each.types) for each in rule.parameters)
        rule = replace(bound(rule, fresh), parameters=parameters)
        self.named.update(_terms(rule.patterns if isinstance(rule, m.StepLimit) else rule.conditions))
        if isinstance(rule, m.StepLimit):
            self._add_limit(rule)
        elif rule.operator == "always" and not self.is_timed:
            for part in conjuncts(rule.conditions[0]):
                if not (self._ban(rule.parameters, part) or self._cap(rule.parameters, part)):
                    self._add_constraint(replace(rule, conditions=(part,)))
        else:
            self._add_constraint(rule)

    def _ban(self, parameters: tuple[m.Parameter, ...], formula: m.Formula) -> bool:
        """Keep a plain fact false by ruling out the steps that add it, which every heuristic sees through."""
        atom = _banned_atom(parameters, formula, self._world.universe)
        if atom is None:
            return False
        adding = [
            (name, effect, effect.change.atom.terms)
            for name, action in self.domain.actions.items()
            for effect in action.effects
            if isinstance(effect.change, m.Add) and effect.change.atom.predicate == atom.predicate
        ]
        for name, effect, terms in adding:
            allowed = negated(conjoin([effect.condition, _match(atom, terms, ())]))
            self.conditions[name].append(_for_all(effect.parameters, allowed))
        if not self._world.holds(_for_all(parameters, formula), self._world.initial):
            self.goals.append(self._new_fact(()))
        return True

    def _cap(self, parameters: tuple[m.Parameter, ...], formula: m.Formula) -> bool:
        """Keep "at most so many at once" with a counter, where each action adds and deletes at most one of them."""
        cap = as_count(formula.part) if isinstance(formula, m.Not) else None
        if not cap or cap.most < 2 or not isinstance(atom := cap.atom, m.Atom):
            return False
        changing = {
            name: [
                e
                for e in action.effects
                if not isinstance(e.change, m.Update) and e.change.atom.predicate == atom.predicate
            ]
            for name, action in self.domain.actions.items()
        }
        if _banned_atom(cap.parameters, m.Not(atom), self._world.universe) is None or any(
            len({type(e.change) for e in effects if e == m.Effect(e.change)}) < len(effects)
            for effects in changing.values()
        ):
            return False
        counter, start = Tracker(parameters, self._new_fact).counter(cap.most), self._world.mutable()
        for binding in start.bindings(parameters, m.TRUE, {}):
            held = len(start.bindings(cap.parameters, atom, binding))
            reached = {ground(c.predicate, c.terms, binding) for c in counter[1 : held + 1] if isinstance(c, m.Atom)}
            self.problem = replace(self.problem, facts=self.problem.facts | reached)
            self.goals += [self._new_fact(())] if held > cap.most else []
        for name, effects in changing.items():
            rises, falls = _rises_and_falls(atom, parameters, [effect.change for effect in effects])
            tracker = Tracker(parameters, self._new_fact)
            if rises != FALSE:
                tracker.count(counter, rises)
                self.conditions[name].append(_for_all(parameters, negated(conjoin([rises, counter[-1]]))))
            for level, above in pairwise([*counter[1:], FALSE]) if falls != FALSE else ():
                assert isinstance(level, m.Atom)
                tracker.when(m.Delete(level), falls, negated(above))
            self.effects[name] += tracker.effects
        return True

    def _add_constraint(self, rule: m.Constraint) -> None:
        read = {name for condition in rule.conditions for name in symbols(condition)}
        read.update(*(self._world.universe.reached.get(name, ()) for name in list(read)))
        if self.is_timed and rule.operator != "at end":
            if rule.operator != "always":
                raise UncompilableError("with durations or timed literals, only 'always' and 'at end' are planned for")
            if any(literal.fact[0] in read for literal in self.problem.timed_literals):
                raise UncompilableError("a timed literal changes what it reads")
        tracker = track(rule, self._new_fact)
        check = self._closed(rule.parameters, tracker.check)
        self.goals += [check, self._closed(rule.parameters, tracker.goal)]
        self.invariants.append(check)
        for name, action in self.actions.items():
            # A step that changes nothing which the rule reads leaves the state for the next one to see.
            if self.is_timed or rule.operator in _TIMED or not read.isdisjoint(_changed(action)):
                self.conditions[name].append(check)
                self.effects[name] += tracker.effects

    def _add_limit(self, limit: m.StepLimit) -> None:
        counter = Tracker(limit.parameters, self._new_fact).counter(limit.most)
        for name in dict.fromkeys(pattern.predicate for pattern in limit.patterns):
            terms = [parameter.name for parameter in self.actions[name].parameters]
            ways = [_match(each, terms, limit.parameters) for each in limit.patterns if each.predicate == name]
            tracker = Tracker(limit.parameters, self._new_fact)
            tracker.count(counter, ways[0] if len(ways) == 1 else m.Or(tuple(ways)))
            self.effects[name] += tracker.effects
            for way in () if limit.is_floor else ways:
                self.conditions[name].append(_for_all(limit.parameters, negated(conjoin([way, counter[-1]]))))
        self.goals += [_for_all(limit.parameters, counter[-1])] * limit.is_floor

    def _new_fact(self, parameters: tuple[m.Parameter, ...]) -> m.Atom:
        names = (f"rule-{number}" for number in self._numbers)
        name = next(name for name in names if name not in self.predicates and name not in self.domain.functions)
        self.predicates[name] = parameters
        return m.Atom(name, tuple(parameter.name for parameter in parameters))

    def _closed(self, parameters: tuple[m.Parameter, ...], formula: m.Formula) -> m.Formula:
        return _for_all(parameters, formula) if parameters else conjoin(map(self._hidden, conjuncts(formula)))

    def _hidden(self, formula: m.Formula) -> m.Formula:
        if not self._derives or isinstance(formula.part if isinstance(formula, m.Not) else formula, m.Atom):
            return formula
        atom = self._new_fact(())
        self.axioms.append(m.Axiom(atom.predicate, (), formula))
        return atom

    def task(self) -> tuple[m.Domain, m.Problem]:
        actions = {
            name: replace(
                action,
                precondition=conjoin([action.precondition, *self.conditions[name]]),
                effects=(*action.effects, *self.effects[name]),
            )
            for name, action in self.domain.actions.items()
        }
        durative = {
            name: replace(
                action,
                at_start=conjoin([action.at_start, *self.conditions[name]]),
                over_all=conjoin([action.over_all, *self.invariants]),
                start_effects=(*action.start_effects, *self.effects[name]),
            )
            for name, action in self.domain.durative_actions.items()
        }
        objects = self.problem.objects
        domain = replace(
            self.domain,
            constants={**self.domain.constants, **{name: objects[name] for name in objects if name in self.named}},
            predicates=self.predicates,
            actions=actions,
            durative_actions=durative,
            axioms=tuple(self.axioms),
            constraints=(),
        )
        others = {name: types for name, types in objects.items() if name not in self.named}
        goal = conjoin([self.problem.goal, *self.goals])
        return domain, replace(self.problem, objects=others, goal=goal, constraints=())


def _for_all(parameters: tuple[m.Parameter, ...], formula: m.Formula) -> m.Formula:
    return m.Forall(parameters, formula) if parameters and formula != m.TRUE else formula


def _banned_atom(parameters: tuple[m.Parameter, ...], formula: m.Formula, universe: Universe) -> m.Atom | None:
    """The atom, if the formula only says that it is false, with variables that stand for any object at all."""
    wanted = True
    while isinstance(formula, m.Not | (m.Forall if wanted else m.Exists)):
        assert isinstance(formula, m.Not | m.Forall | m.Exists)
        wanted = wanted != isinstance(formula, m.Not)
        parameters += () if isinstance(formula, m.Not) else formula.parameters
        formula = formula.part
    if wanted or not isinstance(formula, m.Atom) or formula.predicate in ("=", *universe.reached):
        return None
    slots = dict(zip(formula.terms, universe.domain.predicates[formula.predicate], strict=True))
    covers = (
        each.name in slots and universe.members(each.types).keys() >= universe.members(slots[each.name].types).keys()
        for each in parameters
    )
    return formula if all(covers) else None


def _match(pattern: m.Atom, terms: Sequence[str], fixed: Sequence[m.Parameter]) -> m.Formula:
    """The condition under which the terms match. Variables of the pattern match anything, unless `fixed`."""
    same = {parameter.name: parameter.name for parameter in fixed}
    pairs = [
        (term, same.setdefault(wanted, term) if wanted[0] == "?" else wanted)
        for term, wanted in zip(terms, pattern.terms, strict=True)
    ]
    return conjoin(m.Atom("=", pair) for pair in pairs if pair[0] != pair[1])


def _rises_and_falls(
    pattern: m.Atom, fixed: Sequence[m.Parameter], changes: Sequence[m.Add | m.Delete | m.Update]
) -> tuple[m.Formula, m.Formula]:
    """When a step makes one more of the pattern's facts true, and when one fewer."""
    added, deleted = (
        [c.atom for c in changes if isinstance(c, m.Add)],
        [c.atom for c in changes if isinstance(c, m.Delete)],
    )
    gains = [conjoin([_match(pattern, each.terms, fixed), m.Not(each)]) for each in added]
    losses = [conjoin([_match(pattern, each.terms, fixed), each]) for each in deleted]
    if not (gains and losses):
        return (*gains, FALSE)[0], (*losses, FALSE)[0]
    # A fact that is both deleted and added stays.
    same = conjoin(
        m.Atom("=", pair) for pair in zip(added[0].terms, deleted[0].terms, strict=True) if pair[0] != pair[1]
    )
    loss = conjoin([losses[0], negated(same)])
    return conjoin([gains[0], negated(loss)]), conjoin([loss, negated(gains[0])])


def _changed(action: m.Action | m.DurativeAction) -> Iterator[str]:
    for effect in action.effects if isinstance(action, m.Action) else action.start_effects + action.end_effects:
        yield effect.change.fluent.function if isinstance(effect.change, m.Update) else effect.change.atom.predicate


def _terms(formulas: Iterable[m.Formula]) -> Iterator[str]:
    for part, _ in walk(m.And(tuple(formulas))):
        if isinstance(part, m.Atom):
            yield from part.terms
        elif isinstance(part, m.Comparison):
            yield from (term for fluent in fluents(part.left, part.right) for term in fluent.terms)
