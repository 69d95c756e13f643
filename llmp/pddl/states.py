"""States, and what holds and happens in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.declarations import either
from llmp.pddl.evaluation import Changes, Situation
from llmp.pddl.formulas import counted
from llmp.pddl.logic import Binding
from llmp.pddl.queries import Universe
from llmp.pddl.tokens import suggestion
from llmp.pddl.writer import write_signature, write_step


@dataclass(frozen=True, slots=True)
class State:
    """The facts that are true, without derived ones, and the functions' values. Every other fact is false."""

    facts: frozenset[m.Fact] = frozenset()
    values: Mapping[m.Fact, m.Number] = field(default_factory=dict, hash=False)


class World:
    """The meaning of a problem in its domain.

    Methods that take a step raise `InputError` if it has `step_faults` or is durative, and `changes` and `apply` also
    if an effect needs an undefined value. Neither of those two tests the precondition.
    """

    def __init__(self, domain: m.Domain, problem: m.Problem) -> None:
        self.domain = domain
        self.problem = problem
        self.initial = State(problem.facts, problem.values)
        self.universe = Universe(domain, problem)
        self._latest = self.initial, Situation(self.universe, problem.facts, problem.values, strict=True)

    def mutable(self, state: State | None = None) -> Situation:
        """A copy of the state, by default the initial one, which `commit` changes in place."""
        state = state or self.initial
        return Situation(self.universe, set(state.facts), dict(state.values))

    def holds(self, formula: m.Formula, state: State | Situation, binding: Binding | None = None) -> bool:
        return self._view(state).test(formula, binding or {})

    def unmet(self, formula: m.Formula, state: State | Situation, binding: Binding | None = None) -> list[m.Formula]:
        """The ground parts that are false. A disjunction or an `exists` is false as a whole."""
        return self._view(state).unmet(formula, binding or {})

    def unmet_preconditions(self, step: m.PlanStep, state: State | Situation) -> list[m.Formula]:
        action, binding = self._instantaneous(step)
        return self._view(state).unmet(action.precondition, binding)

    def changes(self, step: m.PlanStep, state: State | Situation) -> Changes:
        """The facts that the step adds and deletes, whether or not they were true, and the values that it sets."""
        action, binding = self._instantaneous(step)
        return self._view(state).changes(action.effects, binding)

    def apply(self, step: m.PlanStep, state: State) -> State:
        added, deleted, values = self.changes(step, state)
        return State((state.facts - deleted) | added, {**state.values, **values} if values else state.values)

    def step_faults(self, step: m.PlanStep) -> list[tuple[str, str]]:
        """The code and message of each reason why the step is no instance of an action, in any state."""
        action = self.domain.actions.get(step.action) or self.domain.durative_actions.get(step.action)
        if action is None:
            near = suggestion(step.action, [*self.domain.actions, *self.domain.durative_actions])
            return [("undeclared-action", f"the domain has no action '{step.action}'{near}")]
        if len(step.args) != len(action.parameters):
            message = f"'{action.name}' takes {counted(len(action.parameters), 'argument')}, not {len(step.args)}"
            return [("arity", f"{message}; it is declared as {write_signature(action.name, action.parameters)}")]
        faults, objects = [], self.universe.objects
        for position, (name, parameter) in enumerate(zip(step.args, action.parameters, strict=True), 1):
            if name not in objects:
                faults.append(("undeclared-object", f"the problem has no object '{name}'{suggestion(name, objects)}"))
            elif name not in self.universe.members(parameter.types):
                wanted = f"argument {position} of '{action.name}' must have type {either(parameter.types)}"
                faults.append(("type", f"'{name}' has type {either(objects[name])}, but {wanted}"))
        return faults

    def _instantaneous(self, step: m.PlanStep) -> tuple[m.Action, Binding]:
        if faults := self.step_faults(step):
            raise InputError(f"{write_step(step)}: {faults[0][1]}")
        action = self.domain.actions.get(step.action)
        if action is None:
            raise InputError(f"{write_step(step)}: '{step.action}' is durative, so it is not one change of state")
        return action, bind(action, step)

    def _view(self, state: State | Situation) -> Situation:
        """The latest state's derived facts and indexes are kept, as callers ask about one state many times."""
        if isinstance(state, Situation):
            return state
        latest = self._latest
        if latest[0] is not state:
            latest = self._latest = state, Situation(self.universe, state.facts, state.values, strict=True)
        return latest[1]


def bind(action: m.Action | m.DurativeAction, step: m.PlanStep) -> Binding:
    return {parameter.name: name for parameter, name in zip(action.parameters, step.args, strict=True)}
