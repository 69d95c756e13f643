"""Check and mend a plan whose steps have an order but no times."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.domain.plan_rules.order import Watched
from llmp.execution.dependencies import access_of, support, useful
from llmp.execution.planning import Fault, Impasse, Move, Planner, Proposal, impasse
from llmp.execution.state import Entry
from llmp.execution.task import Signature
from llmp.pddl.evaluation import Changes, Situation, UndefinedError
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Number, PlanStep
from llmp.pddl.states import bind
from llmp.pddl.validator import validate


class SequencePlanner(Planner):
    def effects(self, entry: Entry) -> Changes:
        return self.knowledge.world.changes(entry.step, self.knowledge.now)

    def obstacle(self, entry: Entry) -> Fault | None:
        return self._obstacle(entry, self.knowledge.now, first=True)

    def fault(self) -> Fault | None:
        goal, state = self.knowledge.scene.problem.goal, self.knowledge.copy()
        if self.state.plan and state.test(goal, {}) and not self._broken_rule([]):
            return Fault("observation", "the goal holds already")
        for position, entry in enumerate(self.state.plan.values()):
            if entry.id not in self.state.open and (fault := self._obstacle(entry, state, first=position == 0)):
                return fault
            state.commit(self.knowledge.world.changes(entry.step, state))
        if unmet := state.unmet(goal, {}):
            return Fault("observation", f"the plan would not bring about: {self.knowledge.say(unmet[0])}")
        broken = self._broken_rule([entry.step for entry in self.state.plan.values()])
        return Fault("observation", broken) if broken else None

    def adopt(self, steps: Sequence[PlanStep]) -> Proposal | None:
        moves, state = self._walk(steps, self.state.bans)
        return self._proposal(moves) if len(moves) == len(steps) and self._will_do(moves, state) else None

    def replan(self, steps: Sequence[PlanStep], bans: Collection[Signature]) -> Proposal | Impasse:
        """The steps that still meet a part of the goal stay, and go first, unless that makes the plan worse."""
        if self._will_do([], self.knowledge.now):
            return self._proposal([])
        kept = self.salvage(steps, bans)
        moves, state = self._walk(kept, bans)
        if self._will_do(moves, state) and self.state.revision:
            return self._proposal(moves)
        outcome = self.search(*self.restricted(self.knowledge.problem(), bans))
        if outcome.status != "solved":
            return self._proposal(moves) if self._will_do(moves, state) else impasse(outcome)
        best = replace(self._proposal(self._walk(outcome.steps, bans)[0]), backend=outcome.backend)
        best = replace(best, optimal=outcome.optimal and not self.state.finished)
        keeps_all = Counter(map(self.task.signature, kept)) <= Counter(map(self.task.signature, outcome.steps))
        # Two plans that each keep the rules may break them when joined.
        if keeps_all or self.knowledge.scene.problem.constraints:
            return best
        rest = self.search(*self.restricted(self.knowledge.problem(state), bans))
        if rest.status != "solved":
            return best
        mended = self._proposal(self._walk([*kept, *rest.steps], bans)[0])
        return replace(mended, backend=rest.backend) if self._rank(mended) <= self._rank(best) else best

    def salvage(self, steps: Sequence[PlanStep], bans: Collection[Signature]) -> list[PlanStep]:
        """Those of the steps that can still be taken, and that meet a part of the goal."""
        goal, (moves, state) = self.knowledge.scene.problem.goal, self._walk(steps, bans)
        wanted = {key for part in conjuncts(goal) if state.test(part, {}) for key in support(part, {}, state)}
        return [moves[position].step for position in useful([move.access for move in moves], wanted)]

    def reasons(self) -> list[str]:
        from llmp.solving.diagnosis import why_unsolvable

        reasons = why_unsolvable(*self.restricted(self.knowledge.problem(), ()))
        said = [reason.message(self.knowledge.scene.say_fact).replace(" at the start", " now") for reason in reasons]
        return said or ["No sequence of actions leads from here to the goal"]

    def _will_do(self, moves: Sequence[Move], end: Situation) -> bool:
        return end.test(self.knowledge.scene.problem.goal, {}) and not self._broken_rule([move.step for move in moves])

    def _broken_rule(self, steps: Sequence[PlanStep]) -> str | None:
        """What the validator says of these steps, if the task has rules and they fail it."""
        if not self.knowledge.scene.problem.constraints:
            return None
        verdict = validate(self.task.domain, self.knowledge.problem(), steps)
        return None if verdict.valid else f"the rest of the plan would not do: {verdict.issues[0].message}"

    def _obstacle(self, entry: Entry, state: Situation, first: bool) -> Fault | None:
        if ban := self.ban_on(entry):
            return ban
        if unmet := self.knowledge.world.unmet_preconditions(entry.step, state):
            text = f"step {entry.id} needs: {self.knowledge.say(unmet[0])}"
            return Fault("precondition_false" if first else "observation", text)
        try:
            flips = self.knowledge.flips(self.knowledge.world.changes(entry.step, state), state)
        except UndefinedError as error:
            return Fault("observation", f"step {entry.id} cannot be taken: {error}")
        if entry.attempts and not any(flips):
            return Fault("observation", f"what step {entry.id} was to do has happened")
        return None

    def _walk(self, steps: Sequence[PlanStep], bans: Collection[Signature]) -> tuple[list[Move], Situation]:
        """The steps that can be taken from today's state, passing over the others, and where they lead."""
        state, moves = self.knowledge.copy(), []
        watched = Watched(self.task.domain, self.task.scene.problem.constraints)
        tried = {self.task.signature(entry.step) for entry in self.state.plan.values() if entry.attempts}
        for given in steps:
            if not self.may_use(given, bans) or (step := self._fitted(given, state)) is None:
                continue
            action = self.task.domain.actions[step.action]
            binding = bind(action, step)
            try:
                changes = state.changes(action.effects, binding)
            except UndefinedError:
                continue
            if self.task.signature(step) in tried and not any(self.knowledge.flips(changes, state)):
                continue
            access = access_of([action.precondition], action.effects, binding, changes, state)
            access = replace(access, writes=access.writes | watched.touched_by(access.writes))
            moves.append(Move(step, self.without_counters(access), changes))
            state.commit(changes)
        return moves, state

    def _fitted(self, step: PlanStep, state: Situation) -> PlanStep | None:
        """The step, with other bookkeeping arguments if its own no longer fit."""
        action = self.task.domain.actions[step.action]
        binding = bind(action, step)
        if state.test(action.precondition, binding):
            return PlanStep(step.action, step.args)
        free = tuple(filter(self.task.is_bookkeeping, action.parameters))
        for fitting in state.bindings(free, action.precondition, binding) if free else ():
            return PlanStep(step.action, tuple(fitting[each.name] for each in action.parameters))
        return None

    def _proposal(self, moves: Sequence[Move]) -> Proposal:
        problem = self.knowledge.problem()
        verdict = validate(self.task.domain, problem, [move.step for move in moves])
        assert verdict.valid and verdict.cost is not None, verdict.issues
        return Proposal(moves, cost=verdict.cost + (0 if problem.metric else len(self.state.finished)))

    def _rank(self, proposal: Proposal) -> Number:
        metric = self.knowledge.scene.problem.metric
        return (proposal.cost or 0) * (-1 if metric and metric.direction == "maximize" else 1)
