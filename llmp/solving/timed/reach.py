"""The one proof that a timed task has no plan: its goal is out of reach even if no step ever undid anything."""

import time
from dataclasses import replace

from llmp.pddl import model as m
from llmp.pddl.analysis.reachability import OutOfTimeError, Reachability
from llmp.pddl.logic import conjoin
from llmp.solving.metrics import updates_of
from llmp.solving.timed.timing import duration_bounds

_SECONDS = 2


def is_out_of_reach(domain: m.Domain, problem: m.Problem) -> bool:
    try:
        reachable = Reachability(with_ends_apart(domain, problem), problem, time.monotonic() + _SECONDS)
        return not reachable.possible(problem.goal, {})
    except OutOfTimeError:
        return False


def with_ends_apart(domain: m.Domain, problem: m.Problem) -> m.Domain:
    """Each durative action as two, of which the end needs all of its conditions. That holds however steps overlap."""
    doubtful = {fact[0] for fact, value in problem.values.items() if value <= 0}
    doubtful |= {update.fluent.function for update in updates_of(domain)}

    def is_positive(expression: m.Expression) -> bool:
        if isinstance(expression, m.Arithmetic):
            return expression.operator != "-" and all(map(is_positive, expression.operands))
        return expression.function not in doubtful if isinstance(expression, m.Fluent) else expression > 0

    actions = dict(domain.actions)
    for name, action in domain.durative_actions.items():
        # A step that takes no time has no middle.
        lasts = any("<" not in operator and is_positive(limit) for operator, limit in duration_bounds(action))
        whole = conjoin([action.at_start, action.over_all if lasts else m.TRUE, action.at_end])
        start = f"the start of {name}"
        actions[start] = m.Action(start, action.parameters, action.at_start, action.start_effects)
        actions[name] = m.Action(name, action.parameters, whole, action.end_effects)
    return replace(domain, actions=actions, durative_actions={})
