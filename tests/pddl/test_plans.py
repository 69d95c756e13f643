from fractions import Fraction

import pytest

from llmp.pddl.model import PlanStep
from llmp.pddl.plans import read_plan
from llmp.pddl.writer import write_plan

STEPS = [PlanStep("take", ("cup-1", "tray")), PlanStep("rest")]
FF_LOG = """
ff: parsing domain file
Cueing down from goal distance:    2 into depth [1]

ff: found legal plan as follows

step    0: TAKE CUP-1 TRAY
        1: REST
        2: REACH-GOAL

time spent:    0.00 seconds instantiating 4 easy, 0 hard action templates
               0.00 seconds total time
"""


@pytest.mark.parametrize(
    "text",
    [
        "(take cup-1 tray)\n(rest )\n; cost = 2 (unit cost)\n",
        "\ufeff(TAKE Cup-1 tray) ; (first\r\n\r\n(rest)",
        "(take cup-1 tray) (rest)",
        "\x1b[1;32m(take cup-1 tray)\x1b[0m\n(rest)",
        "(take cup-1\n   tray)\n(rest)",
        "0: (take cup-1 tray)\n1: (rest)",
        "1. (take cup-1 tray)\n2) (rest)",
        "Step 1: take cup-1 tray\nStep 2: rest",
        "# by hand\n- `(take cup-1 tray)`\n- (rest) // done",
        "take cup-1 tray (1)\nrest  (1)",
        "take(cup-1, tray)\nrest",
        FF_LOG,
    ],
)
def test_usual_formats(text):
    assert read_plan(text) == (STEPS, [])


@pytest.mark.parametrize(
    "text",
    [
        "Here is the plan\n```pddl\n(take cup-1 tray)\n(rest)\n```\nIt takes (at most) two steps",
        "The plan:\n(take cup-1 tray)\n(rest)\nThat is all.",
        "SequentialPlan:\n    take(cup-1, tray)\n    rest",
    ],
)
def test_chatter_is_a_warning(text):
    steps, issues = read_plan(text)
    assert steps == STEPS
    assert {issue.severity for issue in issues} == {"warning"}


@pytest.mark.parametrize(
    "line",
    ["(take cup-1", "take cup-1)", "take cup-1", "()", "(take (cup-1))", "(take ?x)", "(rest) [long]", "(rest) twice"],
)
def test_a_mistyped_step_is_never_skipped(line):
    for text, number in ((f"(rest)\n{line}\n(rest)", 2), (f"(rest)\n(rest)\n{line}", 3)):
        assert [(issue.severity, issue.line) for issue in read_plan(text)[1]] == [("error", number)]


def test_prose_alone_is_not_an_empty_plan():
    assert [issue.severity for issue in read_plan("There is no plan.")[1]] == ["error"]
    assert read_plan("; cost = 0\n") == ([], [])


def test_timed_steps_are_exact_and_survive_writing():
    steps, issues = read_plan("0.000: (take cup-1 tray)  [2.5]\n\n2.501: (rest)\n")
    assert issues == []
    assert [(s.start, s.duration, s.line) for s in steps] == [(0, Fraction(5, 2), 1), (Fraction(2501, 1000), None, 3)]
    for plan in (steps, [PlanStep("rest", (), 0), PlanStep("rest", (), 1)]):
        assert read_plan(write_plan(plan)) == (plan, [])
