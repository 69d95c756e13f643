"""Exceptions, pronouns, corrections and Chinese word order. The model is scripted, so these show control flow alone."""

import pytest

import llmp
from llmp.llm.protocol import Reply
from llmp.reading.exceptions import excepted, with_others_named
from llmp.reading.pronouns import with_referents
from tests.scripted import ScriptedModel

ROOM = "The robot, a mug, a cup and a jug are in the hall. "
START = "now: the robot is in hall\nnow: mug, cup, jug are in hall"
ALL_BUT = f"{ROOM}Take everything but the cup to the den."


def read(text, domain, *replies):
    model = ScriptedModel(*replies)
    result = llmp.translate(text, domain, model=model)
    return result, list(result.reading[-1].statements), model


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("All of them go, except the mug and the cup, to the den", ["mug", "cup"]),
        ("Every item but the jug goes", ["jug"]),
        ("All is well but the jug is cracked", []),
        ("Apart from that, the mug goes too", []),
        ("除了杯子都要送", ["杯子"]),
        ("除了杯子还要送别的", []),
    ],
)
def test_exceptions_are_found(sentence, names):
    assert excepted(sentence, ["mug", "cup", "jug", "den", "杯子"]) == names


@pytest.mark.parametrize("reply", ["goal: mug, jug are in den", "goal: mug, cup, jug are in den"])
def test_what_is_said_of_the_others_is_not_said_of_the_exception(reply):
    result, lines, _ = read(ALL_BUT, "delivery", START, reply)
    assert (result.status, lines) == ("valid", ["goal: mug, jug are in den"])


def test_a_reading_that_opens_with_the_exception_is_turned_to_the_others():
    text = f"{ROOM}Take everything to the den apart from the cup, which goes to the shed."
    general = "goal: every item but cup is in den\ngoal: cup is in shed"
    result, lines, _ = read(text, "delivery", START, "goal: cup is in den", general)
    assert (result.status, lines) == ("valid", general.splitlines())


@pytest.mark.parametrize(
    ("sentence", "named"),
    [
        ("It precedes everything except the cup.", "It precedes mug and jug."),
        ("All items, other than the cup and the den, go.", "mug and jug, go."),
        ("Every item but cup goes.", "mug and jug goes."),
        ("All go to the hall except the cup.", None),
        ("Take all except the cup, which is hot.", None),
    ],
)
def test_the_others_are_named_only_in_the_place_of_the_whole_phrase(sentence, named):
    assert with_others_named(sentence, ["mug", "cup", "jug", "den"], ["mug", "jug"]) == (named or sentence)


def test_an_exception_that_was_read_as_its_opposite_is_read_again_with_the_others_named():
    text = "Sawing, gluing and oiling take 5 min. Sketching takes 2 min, ahead of everything except oiling."
    first, opposite = "sawing, gluing, oiling take 5 min", "sketching takes 2 min\nsketching comes before oiling"
    right = "sketching takes 2 min\nsketching comes before sawing, gluing"
    result, lines, model = read(text, "project", first, opposite, right)
    assert (result.status, lines) == ("valid", right.splitlines())
    assert model.requests[-1].messages[-1].text.endswith("ahead of sawing and gluing.\n")


def test_an_unread_exception_calls_for_the_form_that_exempts_or_else_for_a_question():
    text = "Book 30 min, 9-5. Ann and Bo are out 9-10. I need all of them other than Bo."
    first = "the meeting lasts 30 min\nthe meeting can be 9-5", "Ann, Bo are busy 9-10"
    result, lines, _ = read(text, "meeting", *first, "#", *["Bo need not attend"] * 2)
    assert (result.status, lines) == ("valid", ["Bo need not attend"])
    assert read(text, "meeting", *first, "Bo need not attend")[1] == lines
    assert "with Bo" in read(text, "meeting", *first, *["#"] * 6)[0].questions[0]


def test_an_exception_with_a_goal_of_its_own_may_not_go_without():
    text = f"{ROOM}Take everything to the den apart from the cup, which goes to the shed."
    assert "with cup" in read(text, "delivery", START, "goal: every item but cup is in den")[0].questions[0]


def test_the_others_may_stay_where_they_are():
    text = "P lies on Q, and Q and R on the table. All the rest stay put, except P, which goes on R."
    start, goals = "now: P is on Q\nnow: Q, R are on the table", "goal: every other block stays on what it is on"
    result, _, model = read(text, "blocks", start, "goal: P is on R", f"{goals}\ngoal: P is on R")
    assert result.status == "valid"
    assert "stays on what it is on" in model.requests[2].grammar


def test_a_pile_in_reverse_needs_a_place_for_each_of_its_things():
    start = "now: Ash is on the table\nnow: Elm is on Ash\nnow: Oak is on Elm"
    text = "Ash is on the floor, with Elm on Ash and Oak on Elm. Invert the pile, so that Oak is on the floor."
    partly = "goal: Oak is on the table"
    assert "with Invert" in read(text, "blocks", start, partly)[0].questions[0]
    assert read(text, "blocks", start, f"{partly}\ngoal: Elm is on Oak\ngoal: Ash is on Elm")[0].status == "valid"


def test_all_but_one_may_not_stop_short_of_the_others():
    assert "with jug" in read(ALL_BUT, "delivery", START, *["goal: mug is in den"] * 2)[0].questions[0]


@pytest.mark.parametrize(
    ("sentence", "resolved"),
    [
        ("Then she tidies his desk.", "Then Ann tidies Bo's desk."),
        ("Put it where it was.", "Put Ann where Ann was."),
        ("Put it back.", None),
        ("Bo says he is late.", None),
        ("Ask Cy if he can.", None),
    ],
)
def test_only_a_pronoun_that_points_out_of_its_sentence_gets_a_name(sentence, resolved):
    def choose(pronoun, _):
        return "Bo" if pronoun == "he" else "Ann"

    assert with_referents(sentence, ["Ann", "Bo"], choose)[0] == (resolved or sentence)


def test_a_person_behind_a_pronoun_may_not_be_dropped():
    text, first = "Ann saws for 5 min. Then she glues for 6 min.", "Ann does saws\nsaws takes 5 min"
    result, _, model = read(text, "project", first, "Ann", "glues takes 6 min")
    assert model.requests[-1].messages[-1].text.endswith("# Then Ann glues for 6 min.\n")
    assert '"she"' in result.questions[0]
    assert read(text, "project", first, "Ann", "glues takes 6 min\nglues needs Ann")[0].status == "valid"


def test_a_new_value_after_a_retraction_replaces_the_old_one():
    text = "Sawing takes 5 min. Sorry, sawing takes 8 min."
    result, lines, _ = read(text, "project", "sawing takes 5 min", "sawing takes 8 min")
    assert (result.status, lines) == ("valid", ["correction: sawing takes 8 min"])


@pytest.mark.parametrize(("more", "status"), [("", "needs_input"), (" too", "valid")])
def test_a_correction_that_replaces_nothing_ends_in_a_question(more, status):
    text = f"Book an hour, 9-5. Ann is out 9-10. Sorry, Ann is out 2-3{more}."
    replies = "the meeting lasts 60 minutes\nthe meeting can be 9-5", "Ann is busy 9-10", "Ann is busy 2-3"
    assert read(text, "meeting", *replies)[0].status == status


@pytest.mark.parametrize(
    ("sentence", "barred"),
    [("小林两点到三点有空。", "busy"), ("小林两点到三点没有空。", "only free"), ("Ann is only busy 2-3.", "only free")],
)
def test_free_is_not_busy_wherever_the_word_stands(sentence, barred):
    grammar = read(sentence, "meeting", *["nothing"] * 8)[2].requests[0].grammar
    assert [each for each in ("busy", "only free") if f'" is {each} "' not in grammar] == [barred]


def test_a_bare_length_may_not_be_dropped():
    result, _, _ = read("Sawing takes 5 min, and gluing takes 4.", "project", "sawing takes 5 min")
    assert "with 4" in result.questions[0]


def test_a_sign_about_one_thing_needs_no_model():
    text = "P and Q lie on the table. I want Q on the table, with P on it at the very top."
    goals = "goal: Q is on the table\ngoal: P is on Q"
    assert read(text, "blocks", "now: P, Q are on the table", goals)[1][-1] == "goal: P is clear"


def test_an_unlikely_line_gives_way_to_a_form_whose_cue_is_beside_the_value():
    first, second = (
        Reply(text=line, confidence=0.001) for line in ("everyone is busy by 4pm", "the meeting ends by 4pm")
    )
    _, lines, model = read("No rush, and just be done by 4pm.", "meeting", first, *[second] * 4)
    assert lines == ["the meeting ends by 4pm"]
    assert "everyone" not in model.requests[1].grammar
