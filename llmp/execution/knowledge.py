"""What a run believes about the world, and the words for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from llmp.domain.objects import Objects
from llmp.domain.scene import Scene
from llmp.execution.history import History
from llmp.execution.task import Task
from llmp.language.words import name_key
from llmp.pddl.evaluation import Changes, Situation
from llmp.pddl.logic import conjuncts, substitute, variables
from llmp.pddl.model import And, Atom, Fact, Formula, Not, Problem
from llmp.pddl.states import World
from llmp.pddl.tokens import simplest
from llmp.pddl.writer import write_formula, write_number

NewObjects = Mapping[str, Sequence[str]]
"""The label and the type of each object, by its PDDL name."""


class Knowledge:
    """`scene` has today's objects and goal but the first facts; `now` has today's facts."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.by_predicate: dict[str, set[Fact]] = defaultdict(set)
        for fact in task.scene.problem.facts:
            self.by_predicate[fact[0]].add(fact)
        self._by_key: dict[str, str] = {}
        self.history = History(task.scene.problem)
        self._rebuild(task.scene, task.scene.problem)

    def problem(self, state: Situation | None = None) -> Problem:
        """The problem that starts from the state, by default today's, with what is left of the rules today."""
        state, rules = state or self.now, self.history.rules_left(self.task.domain, self.scene.problem)
        return replace(self.scene.problem, facts=frozenset(state.facts), values=dict(state.values), constraints=rules)

    def copy(self) -> Situation:
        return Situation(self.now.universe, set(self.now.facts), dict(self.now.values))

    def commit(self, changes: Changes) -> None:
        self.now.commit(changes)
        self.history.note(self.now)
        for fact in changes.deleted:
            self.by_predicate[fact[0]].discard(fact)
        for fact in changes.added:
            self.by_predicate[fact[0]].add(fact)

    def add_objects(self, new: NewObjects) -> None:
        objects = {**self.scene.problem.objects, **{name: (type_name,) for name, (_, type_name) in new.items()}}
        labels = {**self.scene.labels, **{name: label for name, (label, _) in new.items()}}
        problem = replace(self.scene.problem, objects=objects)
        self._rebuild(replace(self.scene, problem=problem, labels=labels), self.problem())

    def set_goal(self, goal: Formula) -> None:
        self._rebuild(replace(self.scene, problem=replace(self.scene.problem, goal=goal)), self.problem())

    def name_of(self, spelling: str) -> str | None:
        """The PDDL name of the object that the user spells so, whatever the case and spacing."""
        if spelling in self._exact:
            return self._exact[spelling]
        if not self._by_key:
            names = self.now.universe.objects
            self._by_key = {name_key(spell(name)): name for spell in (str, self.scene.label) for name in names}
        keys = name_key(spelling), name_key(spelling.casefold().removeprefix("the "))
        return self._by_key.get(keys[0]) or self._by_key.get(keys[1])

    def fresh_name(self, label: str, type_name: str, also_taken: Iterable[str] = ()) -> str:
        stem = Objects(self.scene.folder, ()).add(label, type_name)
        taken = {*self.now.universe.objects, *also_taken}
        names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)

    def say(self, formula: Formula) -> str:
        if isinstance(formula, Atom) and formula.predicate != "=":
            return self.scene.say_fact((formula.predicate, *formula.terms))
        if isinstance(formula, Not) and isinstance(formula.part, Atom):
            return f"not: {self.say(formula.part)}"
        names = {name: self.scene.label(name) for name in self.scene.labels}
        return write_formula(formula if variables(formula) else substitute(formula, names))

    def say_goal(self) -> list[str]:
        return [self.say(part) for part in conjuncts(self.scene.problem.goal)]

    def say_changes(self, changes: Changes) -> list[str]:
        """Bookkeeping is left out."""
        hidden, say = self.task.bookkeeping_predicates, self.scene.say_fact
        return [
            *(say(fact) for fact in sorted(changes.added) if fact[0] not in hidden),
            *(f"not: {say(fact)}" for fact in sorted(changes.deleted) if fact[0] not in hidden),
            *(f"{say(key)} = {write_number(value)}" for key, value in sorted(changes.values.items())),
        ]

    def flips(self, changes: Changes, state: Situation | None = None) -> Changes:
        """Those of the changes that make a difference to the state, by default today's."""
        state = state or self.now
        return Changes(
            frozenset(fact for fact in changes.added if fact not in state.facts),
            frozenset(fact for fact in changes.deleted if fact in state.facts),
            {key: value for key, value in changes.values.items() if state.values.get(key) != value},
        )

    def _rebuild(self, scene: Scene, state: Problem) -> None:
        self.scene = scene
        self.world = World(self.task.domain, replace(scene.problem, facts=state.facts, values=state.values))
        self.now = self.world.mutable()
        names = self.now.universe.objects
        self._exact = {scene.label(name): name for name in names}
        self._by_key = {}


def literal_goal(literals: Iterable[Sequence[Any]]) -> Formula:
    """From pairs of a fact and whether it should hold."""
    atoms = ((Atom(fact[0], tuple(fact[1:])), wanted) for fact, wanted in literals)
    return And(tuple(atom if wanted else Not(atom) for atom, wanted in atoms))


def write_changes(changes: Changes) -> dict[str, Any]:
    values = [[key, str(value)] for key, value in sorted(changes.values.items())]
    return {"added": sorted(changes.added), "deleted": sorted(changes.deleted), "values": values}


def read_changes(data: Mapping[str, Any]) -> Changes:
    values = {tuple(key): simplest(Fraction(value)) for key, value in data["values"]}
    return Changes(frozenset(map(tuple, data["added"])), frozenset(map(tuple, data["deleted"])), values)
