"""What code does with a small model's lines: it insists, refuses and mends."""

import pytest

import llmp
from llmp.domain.library import open_domain
from llmp.llm.protocol import Reply
from llmp.reading.rolls import roll_call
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


@pytest.mark.parametrize(
    ("sentence", "listed", "shown"),
    [
        ("We have three vans, v1, v2 and v3.", ["trucks: v1, v2, v3"], "We have three vans."),
        ("At d4 we have two vans, v1 and v2.", ["trucks: v1, v2"], None),
        ("Crate c1 waits at airfield f3, v1 at d2.", ["airports: f3", "packages: c1"], None),
        ("f1 and f2 are airports.", ["airports: f1, f2"], None),
        ("Back at the airport, v1 is waiting.", [], None),
        ("Each town has an airport: d1 and f1 are in t1.", [], None),
        ("The truck loaded c1.", [], None),
    ],
)
def test_a_noun_says_what_a_code_is(sentence, listed, shown):
    found, rest = roll_call(sentence, open_domain("logistics")[0].forms)
    assert (list(map(str, found)), rest) == (listed, shown or sentence)


def test_a_place_that_is_called_an_airport_is_one():
    _, lines = statements("Town t1 has yard y1 and airport f1.", "logistics", *["map: city t1 has y1, f1"] * 3)
    assert lines == ["airports: f1", "map: city t1 has y1, f1"]
