"""What code does with a small model's lines: it insists, refuses and mends."""

import llmp
from llmp.llm.protocol import Reply
from llmp.reading.sentences import split_sentences
from tests.scripted import ScriptedModel

START = "now: the robot is in hall\nnow: mug is in hall"


def statements(text, domain, *replies, **options):
    result = llmp.translate(text, domain, model=ScriptedModel(*replies, **options))
    return result, [line for each in result.reading for line in each.statements]


def test_a_skipped_sentence_is_read_if_the_model_half_wanted_to():
    text = "The robot and a mug are in the hall. Take the mug to the den."
    result, _ = statements(text, "delivery", "nothing", START, "goal: mug is in den", urge=0.3)
    assert result.status == "valid"
    assert result.reading[0].statements == tuple(START.split("\n"))


def test_a_line_that_the_model_added_gives_way_to_the_rules():
    goals = "goal: p is on q\ngoal: p is on the table"
    result, lines = statements("p and q lie on the table. Put p on q.", "blocks", "now: p, q are on the table", goals)
    assert result.status == "valid"
    assert lines[-1] == "goal: p is on q"


def test_a_goal_that_was_also_read_as_the_start_ends_in_a_question():
    text = "The robot is in the hall. The mug is bound for the den."
    twice = "now: mug is in den\ngoal: mug is in den"
    result, lines = statements(text, "delivery", "now: the robot is in hall", twice, twice)
    assert "now: mug is in den" not in lines
    assert result.status == "needs_input"


def test_a_thing_that_stays_keeps_both_its_start_and_its_goal():
    text = "The robot is in the hall. The mug stays in the den."
    result, _ = statements(text, "delivery", "now: the robot is in hall", "now: mug is in den\ngoal: mug is in den")
    assert result.status == "valid"


def test_the_others_may_not_be_forgotten():
    text = "p, q and r lie on the table. Put p on q, and the rest where they were."
    result, _ = statements(text, "blocks", "now: p, q, r are on the table", "goal: p is on q")
    assert "the rest" in result.questions[0]


def test_a_vehicle_named_after_its_city_keeps_its_noun():
    _, lines = statements("The Graz truck is at the mill.", "logistics", "now: truck Graz is at mill", "nothing")
    assert lines == ["now: truck Graz truck is at mill"]


def test_a_thing_is_not_inside_itself():
    _, lines = statements("All is within Graz.", "logistics", "map: city Graz has Graz", "nothing")
    assert lines == []


def test_a_bent_line_that_takes_up_a_duration_may_borrow_a_name():
    bent = Reply(text="buns go on oven for ten minutes", confidence=0.001)
    text = "Loaves need 30 minutes in the oven. Buns bake for ten minutes."
    result, _ = statements(text, "jobshop", "loaves go on oven for 30 minutes", bent)
    assert result.status == "valid"


def test_the_line_after_a_list_is_not_part_of_its_last_item():
    text = "- sweep the yard and the steps: 20 min, by one of the two helpers\nNothing can be paused."
    assert len(split_sentences(text)) == 2
