"""Of the plans for a classical task, the cheapest among those with the fewest steps that an earlier plan lacks.

Dropping a step is free, so that none stays once it serves nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from llmp.conversation.progress import after
from llmp.domain.plan_rules.wordings import is_bookkeeping
from llmp.domain.scene import Scene
from llmp.errors import UnavailableError
from llmp.execution.sequences import SequencePlanner
from llmp.execution.state import RunState
from llmp.pddl import model as m
from llmp.pddl.constraints.compiler import compile_away
from llmp.pddl.validator import validate
from llmp.solution import SolveOptions
from llmp.solving.features import SHARES_WORK, profile_of
from llmp.solving.protocol import Outcome

_COST = m.Fluent("total-cost")
_KEPT, _TURN, _UNUSED = "llmp-kept-", "llmp-turn", "llmp-unused"
_MAX_SEARCHED_STEPS = 200

Signature = tuple[str, ...]


def closest(scene: Scene, old: Sequence[m.PlanStep], fresh: Outcome, solving: SolveOptions) -> Outcome:
    """`fresh` is some plan for the scene. In the outcome, `optimal` says that no plan has fewer new steps."""
    domain = scene.folder.pddl
    problem = replace(scene.problem, facts=frozenset(f for f in scene.problem.facts if f[0] != SHARES_WORK))
    scene, had = replace(scene, problem=problem), Counter(_signature(scene, step) for step in old)

    def new_steps(outcome: Outcome) -> int:
        return (Counter(_signature(scene, step) for step in outcome.steps) - had).total()

    def search(domain: m.Domain, problem: m.Problem) -> Outcome:
        try:
            return solving.solver(domain, problem, backend=solving.backend, timeout=solving.timeout / 3)
        except UnavailableError:
            return Outcome(status="gave_up")

    kept = SequencePlanner(RunState.unstarted(scene), domain.actions, None).salvage(old, ())
    if (verdict := validate(domain, problem, kept)).valid and verdict.cost == fresh.cost:
        return replace(fresh, steps=tuple(kept), cost=verdict.cost, optimal=True, makespan=None)
    found = [replace(fresh, steps=tuple(old)), fresh]
    is_proven = False
    if len(old) <= _MAX_SEARCHED_STEPS and profile_of(domain, problem).ranking != "other":
        price = 10 * (len(old) + len(fresh.steps) + 1) * max([1, *problem.values.values()])
        # Counting how often each old step is used makes the search far harder, and is seldom needed.
        for counts in (False, True):
            best = search(*_with_prices(scene, had, price, counts))
            steps = [_plain(step, domain) for step in best.steps]
            found.append(replace(best, steps=tuple(steps)))
            paid = sum(not step.action.startswith(_KEPT) for step in best.steps)
            if not best.optimal or (is_proven := paid == new_steps(found[-1])):
                break
    if not is_proven:
        rest = search(replace(domain, constraints=()), after(scene, kept))
        found.append(replace(rest, steps=(*kept, *rest.steps)))
    verdicts = [(each, validate(domain, problem, each.steps)) for each in found if each.status == "solved"]
    valid = [replace(each, cost=verdict.cost) for each, verdict in verdicts if verdict.valid]
    sign = -1 if problem.metric and problem.metric.direction == "maximize" else 1
    best = min(valid, key=lambda each: (new_steps(each), sign * (each.cost or 0)))
    return replace(best, optimal=is_proven or not new_steps(best), makespan=None)


def _signature(scene: Scene, step: m.PlanStep) -> Signature:
    parameters = scene.folder.pddl.actions[step.action].parameters
    return (
        step.action,
        *(n for n, p in zip(step.args, parameters, strict=True) if not is_bookkeeping(scene.folder, p)),
    )


def _plain(step: m.PlanStep, domain: m.Domain) -> m.PlanStep:
    name = step.action.removeprefix(_KEPT)
    return m.PlanStep(name, step.args[: len(domain.actions[name].parameters)])


def _with_prices(scene: Scene, had: Counter[Signature], price: m.Number, counts: bool) -> tuple[m.Domain, m.Problem]:
    """Each action costs `price` more, and has a copy at the old cost for the old steps, each of which is a turn."""
    (domain, problem), _ = compile_away(scene.folder.pddl, scene.problem)
    metric = problem.metric.expression if problem.metric else None
    actions, predicates, functions = {}, dict(domain.predicates), {**domain.functions, "total-cost": ()}
    values, turn = {**problem.values, ("total-cost",): 0}, m.Parameter("?llmp-turn", (_TURN,))
    for name, action in domain.actions.items():
        charges = [e for e in action.effects if isinstance(e.change, m.Update) and e.change.fluent in (metric, _COST)]
        effects = tuple(each for each in action.effects if each not in charges)
        amounts = [e.change.value for e in charges if isinstance(e.change, m.Update) and e.change.fluent == metric]
        cost = amounts[0] if amounts else int(metric in (None, m.Fluent("total-time")))
        if isinstance(cost, m.Fluent):
            dearer: m.Expression = m.Fluent(table := f"llmp-new-{cost.function}", cost.terms)
            functions[table] = domain.functions[cost.function]
            values |= {(table, *key[1:]): n + price for key, n in problem.values.items() if key[0] == cost.function}
        else:
            assert not isinstance(cost, m.Arithmetic), "plans are ranked by plain costs"
            dearer = cost + price
        actions[name] = replace(action, effects=(*effects, m.Effect(m.Update("increase", _COST, dearer))))
        spoken = [each for each in action.parameters if not is_bookkeeping(scene.folder, each)]
        predicates[f"llmp-old-{name}"] = (*spoken, turn)
        is_old = m.Atom(f"llmp-old-{name}", tuple(each.name for each in (*spoken, turn)))
        unused = m.Atom(_UNUSED, (turn.name,))
        effects += (m.Effect(m.Update("increase", _COST, cost)), *[m.Effect(m.Delete(unused))] * counts)
        condition = m.And((action.precondition, is_old, unused))
        actions[_KEPT + name] = m.Action(_KEPT + name, (*action.parameters, turn), condition, effects)
    turns = {f"{_TURN}{number}": step for number, step in enumerate(had.elements() if counts else had)}
    facts = {
        fact for name, step in turns.items() for fact in ((f"llmp-old-{step[0]}", *step[1:], name), (_UNUSED, name))
    }
    predicates[_UNUSED] = (turn,)
    types = {**domain.types, _TURN: ("object",)}
    objects = {**problem.objects, **dict.fromkeys(turns, (_TURN,))}
    return (
        replace(domain, types=types, predicates=predicates, functions=functions, actions=actions),
        replace(
            problem, objects=objects, facts=problem.facts | facts, values=values, metric=m.Metric("minimize", _COST)
        ),
    )
