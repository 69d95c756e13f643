"""What has happened in a run, as far as the task's rules care."""

from llmp.pddl.constraints.progress import remaining
from llmp.pddl.evaluation import Situation
from llmp.pddl.model import Constraint, Domain, PlanRule, PlanStep, Problem
from llmp.pddl.states import State


class History:
    """The states and the steps so far. A task with no rule on states keeps only the first state."""

    def __init__(self, problem: Problem) -> None:
        self._watches_states = any(isinstance(rule, Constraint) for rule in problem.constraints)
        self._states = [State(problem.facts, problem.values)]
        self.steps: list[PlanStep] = []

    def note(self, state: Situation) -> None:
        if self._watches_states:
            self._states.append(State(frozenset(state.facts), dict(state.values)))

    def rules_left(self, domain: Domain, problem: Problem) -> tuple[PlanRule, ...]:
        """The problem's rules, for a plan that starts now."""
        return remaining(domain, problem, self._states, self.steps).constraints if problem.constraints else ()
