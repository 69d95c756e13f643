"""From a task with action costs to one that counts time: each step keeps its worker busy for as long as it costs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from llmp.pddl import model as m

TICK = "llmp-tick"
_SPAN, _LEFT, _LESS = "llmp-span", "llmp-left", "llmp-less"


def with_ticks(
    domain: m.Domain, problem: m.Problem, workers: Sequence[str], unit: Fraction, price: m.Number
) -> tuple[m.Domain, m.Problem]:
    """A step of the new action `TICK` lets one `unit` of time pass, at this price."""
    types = tuple(dict.fromkeys(each for name in workers for each in problem.objects[name]))
    worker, span, less = (
        m.Parameter("?llmp-w", types),
        m.Parameter("?llmp-a", (_SPAN,)),
        m.Parameter("?llmp-b", (_SPAN,)),
    )
    predicates = {**domain.predicates, _LEFT: (worker, span), _LESS: (span, less)}
    facts: set[m.Fact] = {(_LEFT, name, _span(0)) for name in workers}
    actions, longest = {}, 1
    for name, action in domain.actions.items():
        doer = next((p.name for p in action.parameters if any(set(p.types) & domain.ancestors(t) for t in types)), None)
        charge = next((e.change.value for e in action.effects if isinstance(e.change, m.Update)), None)
        if doer is None or charge is None or isinstance(charge, m.Arithmetic):
            actions[name] = action
            continue
        lasts, terms, lengths = f"llmp-lasts-{name}", tuple[str, ...](), dict[m.Fact, m.Number]()
        if isinstance(charge, m.Fluent):
            terms, predicates[lasts] = charge.terms, (*domain.functions[charge.function], span)
            lengths = {key[1:]: value for key, value in problem.values.items() if key[0] == charge.function}
        else:
            lengths[()], predicates[lasts] = charge, (span,)
        ticks = {key: int(length / unit) for key, length in lengths.items()}
        facts |= {(lasts, *key, _span(count)) for key, count in ticks.items()}
        longest = max([longest, *ticks.values()])
        free = m.Atom(_LEFT, (doer, _span(0)))
        busy = m.Effect(m.Add(m.Atom(_LEFT, (doer, span.name))), m.Atom(lasts, (*terms, span.name)), (span,))
        effects = (*action.effects, m.Effect(m.Delete(free)), busy)
        actions[name] = replace(action, precondition=m.And((action.precondition, free)), effects=effects)
    before, after = (m.Atom(_LEFT, (worker.name, each.name)) for each in (span, less))
    counts_down = m.And((before, m.Atom(_LESS, (span.name, less.name))))
    passing = [m.Effect(change, counts_down, (worker, span, less)) for change in (m.Delete(before), m.Add(after))]
    actions[TICK] = m.Action(
        TICK, (), m.TRUE, (*passing, m.Effect(m.Update("increase", m.Fluent("total-cost"), price)))
    )
    facts |= {(_LESS, _span(count + 1), _span(count)) for count in range(longest)}
    constants = {**domain.constants, **{_span(count): (_SPAN,) for count in range(longest + 1)}}
    counting = replace(
        domain, types={**domain.types, _SPAN: ("object",)}, constants=constants, predicates=predicates, actions=actions
    )
    goal = m.And((problem.goal, *(m.Atom(_LEFT, (name, _span(0))) for name in workers)))
    return counting, replace(problem, facts=problem.facts | facts, goal=goal)


def _span(count: int) -> str:
    return f"llmp-span{count}"
