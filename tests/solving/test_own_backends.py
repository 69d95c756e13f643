import sys
import time
from dataclasses import dataclass

import pytest

from llmp.errors import UnavailableError
from llmp.pddl.model import PlanStep
from llmp.solving.protocol import Outcome
from llmp.solving.solver import solve
from tests.solving.tasks import errand

WALK = (PlanStep("walk", ("hall", "study")),)


@dataclass
class Mine:
    answer: object
    supports: tuple = ("negative-conditions",)
    name = "mine"

    def solve(self, domain, problem, limits):
        return self.answer(limits)


def ask(answer, **options):
    return solve(*errand(goal="(here study)"), backend=Mine(answer), **options)


def test_its_plan_is_costed_by_the_validator():
    outcome = ask(lambda _: Outcome(status="solved", steps=WALK, cost=99))
    assert (outcome.status, outcome.steps, outcome.cost, outcome.backend) == ("solved", WALK, 1, "mine")


def test_an_invalid_plan_is_never_returned():
    outcome = ask(lambda _: Outcome(status="solved", steps=WALK * 2, optimal=True))
    assert (outcome.status, outcome.steps) == ("gave_up", ())
    assert "not valid" in outcome.message


def test_an_unproven_plan_does_not_pass_for_optimal():
    assert ask(lambda _: Outcome(status="solved", steps=WALK), quality="optimal").status == "gave_up"


@pytest.mark.parametrize("answer", [lambda _: 1 / 0, lambda _: None, lambda _: sys.exit(3)])
def test_a_crash_is_giving_up(answer):
    outcome = ask(answer)
    assert outcome.status == "gave_up"
    assert outcome.message.startswith("mine: ")


def test_it_is_told_to_stop_when_time_is_up():
    stopped, started = [], time.monotonic()
    outcome = ask(lambda limits: stopped.append(limits.stop.wait(30)), timeout=0.1)
    assert (outcome.status, stopped) == ("gave_up", [True])
    assert time.monotonic() - started < 10


def test_it_is_not_given_what_it_does_not_support():
    with pytest.raises(UnavailableError, match="mine does not support negative-conditions"):
        solve(*errand(), backend=Mine(None, supports=()))
