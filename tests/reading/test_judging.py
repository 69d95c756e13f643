"""What code does with a small model's lines: it insists, refuses and mends."""

import pytest

import llmp
from llmp.domain.library import open_domain
from llmp.llm.protocol import Reply
from llmp.reading.moods import calls_off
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


def test_a_sign_calls_for_its_form():
    text = "The robot is in the hall, already holding a mug. Take the mug to the den."
    first = "now: robot is in hall\nnothing\nnow: robot holds mug"
    result, lines = statements(text, "delivery", first, "goal: mug is in den")
    assert "now: robot holds mug" in lines
    assert result.status == "valid"


def test_a_sign_that_is_denied_calls_for_nothing():
    first = "now: robot is in hall\nnothing\nnow: robot holds hall"
    _, lines = statements("The robot is in the hall, not already holding anything.", "delivery", first, first)
    assert lines == ["now: robot is in hall"]


def test_an_unread_sentence_about_two_known_things_ends_in_a_question():
    text = "The robot and a mug are in the hall. Take the mug to the den. The den lies beyond the hall."
    result, _ = statements(text, "delivery", START, "goal: mug is in den", "nothing")
    assert "The den lies beyond the hall" in result.questions[0]


def test_a_list_that_ran_on_is_asked_for_again_one_name_at_a_time():
    ran_on = Reply(text="doors: hall connects to den, den, Bay 2", confidence=0.001)
    model = ScriptedModel(ran_on, "doors: hall connects to den\ndoors: den connects to Bay 2", "nothing", "nothing")
    result = llmp.translate("The hall leads to the den, and that to Bay 2.", "delivery", model=model)
    assert len(result.reading[0].statements) == 2
    assert '(", " name)' in model.requests[0].grammar
    assert '(", " name)' not in model.requests[1].grammar


@pytest.mark.parametrize(
    ("text", "domain", "replies", "expected"),
    [
        ("The tiles are in the den.", "delivery", ["now: tile is in den"], "now: tiles is in den"),
        ("p is on top of q.", "blocks", ["now: p is on top of q"], "now: p is on top of q"),
        (
            "The loft, the shed and the den lead to the yard.",
            "delivery",
            ["doors: loft connects to yard, shed, den"],
            "doors: loft, shed, den connects to yard",
        ),
        (
            "Sawing takes 5 min. Use the bench for sawing.",
            "project",
            ["sawing takes 5 min", "bench needs sawing"],
            "sawing needs bench",
        ),
    ],
)
def test_slips_of_form_are_mended(text, domain, replies, expected):
    result, lines = statements(text, domain, *replies, *["nothing"] * 4)
    assert lines[-1] == expected
    assert "top of" not in " ".join(result.questions)


def test_what_is_cancelled_gives_no_fact():
    text = "Sawing takes 5 min. The 20 min of gluing is cancelled."
    result, lines = statements(text, "project", "sawing takes 5 min")
    assert (result.status, lines) == ("valid", ["sawing takes 5 min"])
    result, _ = statements("Sawing takes 5 min. Sawing is cancelled.", "project", "sawing takes 5 min")
    assert "may withdraw" in result.questions[0]


@pytest.mark.parametrize("text", ["Take the cancelled order to the den.", "Lunch is cancelled, so tidy the den."])
def test_a_sentence_that_does_more_than_cancel_is_read(text):
    assert not calls_off(text)


def test_a_goal_is_not_dropped_for_want_of_a_start():
    text = "The robot and a mug are in the hall. Take the mug to the den. The tray too."
    goal = Reply(text="goal: tray is in den", confidence=0.3)
    result, _ = statements(text, "delivery", START, "goal: mug is in den", goal, goal)
    assert result.questions == ["Where is tray at the start?"]


def test_a_heading_ends_with_its_bullets():
    sentences = split_sentences("Wanted:\n- a on b\n- c on a\nAll three are on the floor.")
    assert [each.heading for each in sentences] == ["", "Wanted:", "Wanted:", ""]


def test_a_sentence_read_for_its_goal_alone_is_asked_for_the_start_too():
    text = "The robot is in the hall. A mug in the shed belongs in the den."
    goal = "goal: mug is in den"
    result, _ = statements(text, "delivery", "now: robot is in hall", goal, f"{goal}\nnothing\nnow: mug is in shed")
    assert result.status == "valid"


def test_a_description_may_stand_for_several_things():
    text = "The robot, a mug and a cup are in the hall. Take the crockery to the den."
    result, _ = statements(
        text, "delivery", f"{START}\nnow: cup is in hall", "goal: mug is in den\ngoal: cup is in den"
    )
    assert len(result.reading[1].statements) == 2


def test_a_length_in_words_is_shown_in_digits_and_read_whole():
    model = ScriptedModel("baking takes 80 minutes")
    result = llmp.plan("Baking is an hour and twenty.", "project", model=model, explain=False)
    assert (result.reading[0].statements, result.makespan) == (("baking takes an hour and twenty",), 80)


def test_a_doubtful_line_may_not_repeat_a_value_and_pass_over_another():
    lines = ["Ann is busy 9 to 10", "Bo is busy 9 to 10", "Bo is busy half past ten till noon"]
    model = ScriptedModel(Reply(text="\n".join(lines), confidence=0.1), "nothing", "nothing")
    result = llmp.translate("Ann is out 9 to 10, and Bo is out half past ten till noon.", "meeting", model=model)
    assert result.reading[0].statements == (lines[0], lines[2])


def test_both_is_spelled_out_where_just_two_names_fit():
    model = ScriptedModel("base coat takes 5 min\ntop coat takes 6 min", "nothing", "nothing", "nothing")
    llmp.translate("The base coat is 5 min, the top coat 6 min. Sign after both coats.", "project", model=model)
    assert "# Sign after base coat and top coat." in model.requests[1].messages[-1].text


def test_a_value_that_was_taken_back_may_not_stand_beside_the_new_one():
    replies = "the meeting lasts 20 min", "Ann is busy 9-10\nAnn is busy 2-3"
    result, _ = statements("Book 20 min. Ann is out 9-10, no wait, 2-3.", "meeting", *replies)
    assert "take something back" in result.questions[0]


def test_a_sentence_that_only_lists_codes_costs_no_call():
    model = ScriptedModel("nothing", "nothing", "nothing")
    result = llmp.translate("We have two vans, v1 and v2.", "logistics", model=model)
    assert result.reading[0].statements == ("trucks: v1, v2",)
    assert all(
        "(Where" in request.messages[-1].text or "(Which" in request.messages[-1].text for request in model.requests
    )


@pytest.mark.parametrize(("link", "is_read"), [("in", True), ("bound for", False)])
def test_code_reads_a_places_city_where_it_is_told_in_passing(link, is_read):
    typed = "city Graz has mill\ncity Linz has dock\nnow: van is at mill\ngoal: box is at mill"
    text = f"{typed}\nA box is at the shop {link} Graz."
    result, lines = statements(text, "logistics", *["now: box is at shop"] * 4)
    assert ("map: city Graz has shop" in lines) is is_read
    assert (result.status == "valid") is is_read


def test_a_sign_is_answered_by_another_relation_of_the_same_things():
    said = "doors: the way between hall and den is blocked"
    lines = f"{said}\nnothing\ndoors: hall connects to den"
    assert statements("The door that leads to the den from the hall is locked.", "delivery", lines, "nothing")[1] == [
        said
    ]


def test_a_sign_that_got_no_statement_ends_in_a_question():
    text = "The robot and a mug are in the hall. Take the mug to the den, which adjoins the study."
    result, _ = statements(text, "delivery", START, "goal: mug is in den")
    assert "gave no statement" in result.questions[0]


def test_listing_things_is_not_enough_where_the_sentence_places_them():
    model = ScriptedModel("airports: f1\nplanes: j1\nnow: plane j1 is at f1", "nothing", "nothing")
    grammars = []
    complete = model.complete
    model.complete = lambda request: grammars.append(request.grammar) or complete(request)
    llmp.translate("Our jet, j1, is parked at f1.", "logistics", model=model)
    assert ['"#"' in grammar for grammar in grammars[:4]] == [False, False, False, True]
