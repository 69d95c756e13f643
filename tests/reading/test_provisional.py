"""Provisional results and answers. The readings are given, so no model is needed."""

from argparse import Namespace

import pytest

import llmp
from llmp import pipeline
from llmp.cli import prose, terminal
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_readback
from llmp.llm.usage import Usage
from llmp.reading.claims import Finding, Reading
from llmp.reading.options import ReadOptions
from llmp.reading.task import read_more
from llmp.reading.understanding import understand
from llmp.solution import SolveOptions
from tests.reading.support import read

DELIVERY = open_domain("delivery")[0]
ERRAND = "now: the robot is in hall\nnow: mug is in kitchen\ngoal: mug is in study"


def doubted(statements=ERRAND, accept=False):
    parts = Reading.of(parse_readback(statements, DELIVERY.forms)[0]).parts
    understood = understand(DELIVERY, Reading("", parts, (Finding(0, "Is that all?"),)))
    return pipeline.solve(pipeline.pose(understood, Usage(), accept), SolveOptions())


def test_a_doubt_makes_the_plan_provisional_and_keeps_its_steps():
    data = doubted().to_dict()
    assert (data["status"], data["provisional"], data["cost"], len(data["steps"])) == ("needs_input", True, 4, 4)
    assert data["questions"] == ["Is that all?"]


def test_an_impossible_that_is_in_doubt_has_no_steps():
    result = doubted(f"{ERRAND}\nhall connects to kitchen")
    assert (result.status, result.provisional, result.steps) == ("needs_input", True, [])
    assert result.confirmed().status == "unsolvable"


def test_accepting_takes_the_reading_as_it_stands():
    result = doubted(accept=True)
    assert (result.status, result.provisional, result.questions) == ("solved", False, [])


def test_a_provisional_plan_is_never_carried_out():
    run = llmp.run(doubted(), simulate=True, approve=True)
    assert (run.status, run.run_id) == ("needs_input", None)


def test_one_key_confirms_at_a_terminal(monkeypatch):
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    for key, status in (("y", "solved"), ("\n", "needs_input")):
        monkeypatch.setattr(terminal, "ask_key", lambda question, key=key: key)
        assert prose.confirmed(doubted(), Namespace(json=False)).status == status


def test_answers_go_to_the_questions_in_turn():
    task = "now: mug is in study\nnow: cup is in studdy\ngoal: mug, cup are in hall"
    assert llmp.translate(task, "delivery", answers=["yes"]).questions[0].startswith("Which robot")
    result = llmp.translate(task, "delivery", answers=["yes", "now: the robot is in hall"])
    assert result.status == "valid" and "studdy" not in result.problem_pddl
    assert "studdy" in llmp.translate(task, "delivery", answers=["no", "now: the robot is in hall"]).problem_pddl


def test_more_text_is_read_against_an_earlier_reading():
    earlier = llmp.translate(ERRAND, "delivery").understood
    more = read_more("correction: goal: mug is in hall", DELIVERY, earlier, ReadOptions(), Usage())
    assert more.reading.parts[:3] == earlier.parts
    assert more.reading.words(more.reading.parts[3].span) == "correction: goal: mug is in hall"
    assert (
        pipeline.solve(pipeline.pose(more, Usage()), SolveOptions()).steps[-1].text.startswith("Set mug down in hall")
    )


@pytest.mark.parametrize("things", ["The robot and the mug", "The mug and the robot"])
def test_a_thing_called_by_its_type_is_not_lost_from_a_list(things):
    text = f"The robot is in the hall. The mug is in the kitchen. {things} should be in the den."
    result, _ = read(text, "now: the robot is in hall", "now: mug is in kitchen", "goal: mug is in den")
    assert result.status == "needs_input"
