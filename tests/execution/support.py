from collections import deque
from functools import cache

import llmp
from benchmarks.execution import Flat
from llmp.pddl.model import And, PlanStep
from llmp.pddl.states import World
from llmp.solving.catalogue import FEATURES
from llmp.solving.protocol import Outcome


class Search:
    """Breadth-first search in this process, where a real planner's start-up would take most of the suite's time."""

    name, supports = "search", FEATURES

    def solve(self, domain, problem, limits):
        world = World(domain, problem)
        frontier, seen = deque([(world.initial, ())]), {world.initial.facts}
        while frontier:
            state, steps = frontier.popleft()
            view = world.mutable(state)
            if view.test(problem.goal, {}):
                return Outcome(status="solved", steps=steps, optimal=True)
            for action in domain.actions.values():
                for binding in view.bindings(action.parameters, action.precondition or And(), {}):
                    step = PlanStep(action.name, tuple(binding[each.name] for each in action.parameters))
                    if (after := world.apply(step, state)).facts not in seen:
                        seen.add(after.facts)
                        frontier.append((after, (*steps, step)))
        return Outcome(status="unsolvable")


@cache
def planned(statements, domain="delivery"):
    solution = llmp.plan(statements, domain, backend=Search())
    assert solution.scene, solution.questions
    return solution


def triangle(**changes):
    """The best plan is: to the kitchen, pick up the mug, to the study, set it down."""
    rooms = ("hall", "kitchen", "study")
    doors = {(one, other) for one in rooms for other in rooms if one != other}
    return Flat(**{"robot": "hall", "places": {"mug": "kitchen"}, "goal": {"mug": "study"}, "doors": doors} | changes)


class Robot:
    """Tools for a flat. `before` and `after` hold what else happens around a call, by the call's number from 1."""

    def __init__(self, flat=None, sensor=True, before=None, after=None, **options):
        self.flat, self.calls, self.tools = flat or triangle(), [], llmp.Tools()
        self.solution = planned(self.flat.statements())
        self.before, self.after = before or {}, after or {}
        for action in ("move", "pick", "drop"):
            self.tools.action(action, **options)(lambda a, b, c, action=action: self._call(action, a, b, c))
        if sensor:
            self.tools.sensor("robot-at", "item-at", "carrying")(self.flat.facts)

    def run(self, **options):
        return llmp.run(self.solution, self.tools, **{"backend": Search()} | options)

    def resume(self, run=None, **options):
        return llmp.resume((run or llmp.runs()[0]).run_id, self.tools, backend=Search(), **options)

    def _call(self, action, *args):
        self.calls.append((action, *args[1:]))
        number = len(self.calls)
        if self.before.get(number, lambda: None)() != "skip":
            self.flat.act(action, *args)
        self.after.get(number, lambda: None)()
        return number


def raising(error):
    def function(*args):
        raise error

    return function


def triggers(run):
    return [event.data["trigger"] for event in run.events if event.kind == "planned"][1:]
