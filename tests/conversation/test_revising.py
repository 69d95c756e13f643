"""`revise` on sequences of steps."""

import pytest

import llmp
from tests.conversation.support import FLAT, QUICK, changed, planned, revised, texts


def test_a_rule_changes_only_the_steps_that_break_it():
    result = revised(planned(FLAT), "never: robot is in lab")
    assert (result.status, result.optimal, result.issues) == ("solved", True, [])
    assert changed(result, "removed") == ["Move robot from hall to lab", "Move robot from lab to study"]
    assert (len(changed(result, "added")), changed(result, "moved")) == (3, [])


def test_a_plan_that_still_works_stays_though_a_better_one_has_opened():
    kept = revised(planned(FLAT), "hall connects to study")
    assert (texts(kept), kept.changes, kept.optimal) == (texts(planned(FLAT)), [], False)
    assert [issue.code for issue in kept.issues] == ["better-afresh"]
    assert len(revised(kept, "replan: from scratch").steps) == 5


def test_steps_that_serve_nothing_any_more_are_dropped():
    result = revised(planned(FLAT), "forget: goal: plate is in study")
    assert (len(result.steps), changed(result, "added")) == (4, [])
    assert "goal: mug is in study" in [each for entry in result.reading for each in entry.statements]


def test_fewer_new_steps_win_over_a_lower_cost():
    text = "now: the robot is in a. goal: the robot is in d. distance: a to b is 1. distance: b to c is 1\n"
    text += "distance: c to d is 1. distance: c to e is 9. distance: a to f is 2. distance: f to e is 2"
    result = revised(planned(text), "goal: the robot is in e")
    assert (result.cost, changed(result, "added")) == (11, ["Move robot from c to e"])
    assert '"goal: the robot is in e" replaces "goal: the robot is in d".' in result.assumptions


def test_a_new_aim_is_served():
    team = (
        "now: robot A is in x. now: robot B is in x. now: p, q are in x. goal: p, q are in y. every robot can carry 2"
    )
    assert revised(planned(team), "aim: finish as soon as possible").makespan == 3


def test_finished_steps_stay_even_where_they_would_no_longer_be_possible():
    news = "done: steps 1 to 3\nlab connects to yard\n"
    result = revised(planned(FLAT), news + "the way between hall and lab is blocked", **QUICK)
    assert (texts(result), result.cost) == (texts(planned(FLAT)), 6)
    later = revised(result, "the way between lab and study is blocked", **QUICK)
    assert texts(later)[:4] == [*texts(result)[:3], "Move robot from lab to yard"]
    with pytest.raises(llmp.InputError, match="would repeat"):
        llmp.run(later, simulate=True)


def test_rules_count_the_finished_steps():
    result = revised(planned(FLAT), "done: steps 1 to 4\nat some point: robot is in lab", **QUICK)
    assert result.changes == []
    stuck = "done: steps 1 to 3\nthe way between lab and study is blocked\nat most 1 time: robot is in hall"
    assert revised(planned(FLAT), stuck, **QUICK).status == "unsolvable"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("done: steps 1 to 3\nnow: mug is in shed", "changed what the text speaks of"),
        ("done: steps 1 to 3\nnow: the robot is in hall", "changed what the text speaks of"),
        ("done: step 9", "steps 1 to 6"),
        ("done: pick up", "Which step"),
        ("forget: goal: mug is in lab", 'Is it "goal: mug is in study"'),
        ("goal: cup is in lab", "Where is cup"),
    ],
)
def test_what_is_unclear_is_a_question(text, words):
    result = revised(planned(FLAT), text, **QUICK)
    assert (result.status, result.steps) == ("needs_input", [])
    assert words in result.questions[0]


def test_a_revision_with_no_plan_remembers_the_last_one_and_what_had_started():
    asked = revised(planned(FLAT), "done: steps 1 to 3\ngoal: cup is in lab", **QUICK)
    result = revised(asked, "now: cup is in lab", **QUICK)
    assert texts(result)[:3] == texts(planned(FLAT))[:3]
    assert result.progress.started == (0, 1, 2)
    answered = revised(
        planned(FLAT), "done: steps 1 to 3\ngoal: cup is in lab", answers=["now: cup is in lab"], **QUICK
    )
    assert texts(answered) == texts(result)


def test_forgetting_a_correction_does_not_bring_back_what_it_replaced():
    moved = revised(planned(FLAT), "goal: mug is in lab", **QUICK)
    assert not any("mug" in text for text in texts(revised(moved, "forget: goal: mug is in lab")))


def test_only_a_task_can_be_revised():
    with pytest.raises(llmp.InputError, match="Only a task"):
        revised(llmp.check("blocks"), "never: a is on b")
    with pytest.raises(llmp.InputError, match="empty"):
        revised(planned(FLAT), " ")
