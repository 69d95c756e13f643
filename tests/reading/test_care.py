"""The kinds of extra work. The model is scripted, so these show control flow alone."""

import json

import pytest

from llmp import InputError
from llmp.cli.main import main
from llmp.llm.protocol import Reply
from llmp.reading.lessons import all_lessons
from tests.reading.support import ERRAND, MUG, NO_FAULTS, notes, read

SCENE = "The robot and the Mug are in the hall. "
START = "now: the robot is in hall\nnow: mug is in hall"
TASK = f"{SCENE}The den or the study should get it."
DEN, STUDY = (f"goal: mug is in {room}" for room in ("den", "study"))
HALL = "now: the robot is in hall"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LLMP_HOME", str(tmp_path))


def test_a_sure_reading_costs_nothing_more():
    _, model = read(MUG, HALL, ERRAND, care="think,search")
    assert len(model.requests) == 2


def test_thinking_comes_before_the_second_reading():
    result, model = read(f"{SCENE}Whisk it denwards.", START, "nothing", " It goes there.", "nothing", care="think")
    assert model.requests[-1].messages[-1].text.endswith("In plain words, this means: It goes there.\n")
    assert result.status == "needs_input"


def test_a_search_reads_more_clauses_again():
    unsure = [Reply(text=f"now: {name} is in hall", confidence=0.05) for name in ("P1", "P2", "P3")]
    text = "P1 hums in the hall. P2 glows in the hall. P3 ticks in the hall."
    assert len(read(text, *unsure, *["nothing"] * 3)[1].requests) == 5
    assert len(read(text, *unsure, *["nothing"] * 3, care="search")[1].requests) == 6


def test_two_readings_have_to_agree_in_a_vote():
    other = notes(HALL, "now: mug is in study\ngoal: mug is in kitchen")
    result, model = read(MUG, notes(HALL, ERRAND), NO_FAULTS, other, care="vote", strong=True)
    assert result.provisional and "goal: mug is in kitchen" in result.questions[0]
    assert model.requests[-1].seed == 1
    assert read(MUG, HALL, ERRAND, HALL, ERRAND, care="vote")[0].status == "valid"


def test_the_critic_gives_a_small_model_the_second_look():
    fault = json.dumps({"faults": [{"number": 2, "fault": "A cup is lost."}]})
    result, _ = read(MUG, HALL, ERRAND, fault, care="critic")
    assert result.provisional and "A cup is lost." in result.questions[0]


def test_a_strong_model_reads_in_parts():
    chat = [{"unread": [{"words": "What a lovely house", "reason": "aside"}]}] * 20
    text = f"{SCENE}{'What a lovely house this is! ' * 20}It belongs in the den."
    result, model = read(text, notes(START, *chat), notes(DEN, first=22), NO_FAULTS, care="parts", strong=True)
    assert result.status == "valid"
    assert ["It belongs" in request.messages[-1].text for request in model.requests[:2]] == [False, True]


def test_a_users_edit_becomes_a_lesson_that_can_be_listed_and_deleted(capsys):
    result, _ = read(TASK, START, DEN, care="lessons")
    readback = "\n".join(f"# {each.sentence}\n" + "\n".join(each.statements) for each in result.reading)
    read(readback.replace(DEN, STUDY), care="lessons")
    _, model = read(TASK, START, STUDY, care="lessons")
    assert model.requests[0].messages[-3].text.endswith(f"should get it.\n{STUDY}\n")

    assert main(["lessons", "delivery", "--json"]) == 0
    (lesson,) = json.loads(capsys.readouterr().out)["lessons"]
    assert (lesson["source"], lesson["statements"]) == ("user", [STUDY])
    assert main(["lessons", "--forget", "99"]) == 2
    assert main(["lessons", "--forget", str(lesson["id"])]) == 0
    assert all_lessons() == []


def test_a_mended_reading_becomes_a_lesson_only_if_lessons_are_on():
    replies = [notes(HALL, "mug -> study"), notes(ERRAND, first=2), NO_FAULTS]
    assert read(MUG, *replies, strong=True)[0].status == "valid"
    assert all_lessons() == []
    read(MUG, *replies, care="lessons", strong=True)
    assert [(each.source, "\n".join(each.statements)) for each in all_lessons()] == [("checker", ERRAND)]


def test_an_unknown_kind_of_care_is_named():
    with pytest.raises(InputError, match='"ponder"'):
        read(TASK, care="vote, ponder")
