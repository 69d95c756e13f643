"""Check and mend a plan whose steps have times. What has started stays, and the rest is planned around it.

The run's clock is the start of the latest step begun, or the sensor's `now` if that is later.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.execution.dependencies import Access, access_of, link_in_time
from llmp.execution.planning import Fault, Impasse, Move, Planner, Proposal, impasse
from llmp.execution.remainder import Remainder, remainder_of
from llmp.execution.state import Entry
from llmp.execution.task import Signature
from llmp.pddl.evaluation import Changes, Situation
from llmp.pddl.model import Action, PlanStep
from llmp.pddl.states import bind


class SchedulePlanner(Planner):
    def effects(self, entry: Entry) -> Changes:
        return self._move(entry.step, self.knowledge.now, with_reads=False).changes

    def obstacle(self, entry: Entry) -> Fault | None:
        """A step's conditions hold at its time, not now, so `fault` checks them, whenever anything has changed."""
        return self.ban_on(entry)

    def is_due(self, entry: Entry) -> bool:
        first = next(each for each in self.state.plan.values() if each.id not in self.state.open)
        return (first.step.start or 0) >= (entry.step.start or 0)

    def fault(self) -> Fault | None:
        waiting = [entry for entry in self.state.plan.values() if entry.id not in self.state.open]
        if ban := next(filter(None, map(self.ban_on, waiting)), None):
            return ban
        if self.state.is_disturbed and (flaw := self._remainder(()).flaw([entry.step for entry in waiting])):
            position, text = flaw
            return Fault("observation", text if position is None else f"step {waiting[position].id} {text}")
        return None

    def adopt(self, steps: Sequence[PlanStep]) -> Proposal | None:
        is_allowed = all(self.may_use(step, self.state.bans) for step in steps)
        return self._proposal(steps) if is_allowed and not self._remainder(()).flaw(steps) else None

    def replan(self, steps: Sequence[PlanStep], bans: Collection[Signature]) -> Proposal | Impasse:
        rest = self._remainder(bans)
        kept = [step for step in steps if self.may_use(step, bans)]
        if self.state.revision and len(kept) == len(steps) and not rest.flaw(kept):
            return self._proposal(kept)
        outcome = self.search(rest.domain, rest.problem)
        if outcome.status != "solved":
            return impasse(outcome)
        is_best = outcome.optimal and not self.state.calls
        return replace(self._proposal(rest.restored(outcome.steps)), backend=outcome.backend, optimal=is_best)

    def reasons(self) -> list[str]:
        return ["No schedule meets the goal around what has already started"]

    def link(self, moves: dict[int, Move]) -> dict[int, list[int]]:
        steps = [(number, move.access, move.step.start or 0, move.step.end) for number, move in moves.items()]
        return link_in_time(steps, self.state.givers)

    def _remainder(self, bans: Collection[Signature]) -> Remainder:
        state = self.knowledge.copy()
        for entry in self.state.open.values():
            state.commit(self._move(entry.step, state, with_reads=False).changes)
        problem = replace(self.knowledge.problem(state), timed_literals=self.state.literals_to_come())
        started = [entry.step for entry in [*self.state.finished, *self.state.open.values()]]
        return remainder_of(self, problem, started, bans)

    def _proposal(self, steps: Sequence[PlanStep]) -> Proposal:
        state, moves = self.knowledge.copy(), []
        for step in sorted(steps, key=lambda step: step.start or 0):
            moves.append(self._move(step, state, with_reads=True))
            state.commit(moves[-1].changes)
        finish = max((step.end for step in [*steps, *(entry.step for entry in self.state.finished)]), default=0)
        return Proposal(moves, makespan=max(finish - self.task.opening, 0))

    def _move(self, step: PlanStep, state: Situation, with_reads: bool) -> Move:
        """The step's start and end, taken as one change."""
        action = self.task.actions[step.action]
        binding, state.clock = bind(action, step), step.duration
        if isinstance(action, Action):
            conditions, starting, ending = [action.precondition], action.effects, action.effects[:0]
        else:
            conditions = [action.at_start, action.over_all, action.at_end]
            starting, ending = action.start_effects, action.end_effects
        first = state.changes(starting, binding)
        with state.supposing(first):
            last = state.changes(ending, binding)
        values = {**first.values, **last.values}
        whole = Changes((first.added - last.deleted) | last.added, (first.deleted - last.added) | last.deleted, values)
        access = Access(frozenset(), frozenset())
        if with_reads:
            access = self.without_counters(access_of(conditions, [*starting, *ending], binding, whole, state))
        return Move(step, access, whole._replace(values=self.knowledge.flips(whole, state).values))
