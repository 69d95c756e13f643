"""The guards and the extra work on doubtful sentences. The model is scripted, so these show control flow alone."""

import json

import pytest

from llmp import InputError, pipeline
from llmp.cli.main import main
from llmp.llm.protocol import Reply
from llmp.reading.lessons import all_lessons
from llmp.reading.options import ReadOptions
from tests.scripted import ScriptedModel

SCENE = "The robot and a mug are in the hall. "
START = "now: the robot is in hall\nnow: mug is in hall"
TASK = f"{SCENE}The den or, better, the study should get it."
DEN, STUDY = (f"goal: mug is in {room}" for room in ("den", "study"))
UNSURE_DEN = Reply(text=DEN, confidence=0.1)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LLMP_HOME", str(tmp_path))


def read(text, *replies, care=None, domain="delivery", ask=None, takes_grammar=True):
    model = ScriptedModel(*replies, takes_grammar=takes_grammar)
    return pipeline.translate(text, ReadOptions(domain=domain, model=model, care=care, ask=ask)), model


@pytest.mark.parametrize(
    ("rule", "reply", "words"),
    [
        ("It must never enter the hall twice.", "nothing", "never enter the hall"),
        ("Keep the mug out of the hall.", "goal: mug is in hall", "Keep the mug out"),
        ("Be done in ten minutes.", "nothing", "ten minutes"),
        ("Mind the X9 too.", "nothing", "X9"),
    ],
)
def test_what_the_domain_cannot_say_becomes_a_question(rule, reply, words):
    result, _ = read(f"{SCENE}Take it to the den. {rule}", START, DEN, reply, *["nothing"] * 4)
    assert result.status == "needs_input"
    assert words in result.questions[0]


def test_the_user_can_let_such_a_rule_go():
    result, _ = read(f"{SCENE}Take it to the den. Be done by noon.", START, DEN, "nothing", ask=lambda _: "nothing")
    assert result.status == "valid"


def test_a_thing_that_drops_out_of_the_goal_becomes_a_question():
    text = "The robot, a mug and a cup are in the hall. Take the mug and the cup to the den."
    result, _ = read(text, f"{START}\nnow: cup is in hall", DEN)
    assert "cup" in result.questions[0]


def test_a_value_has_one_meaning_and_an_unsure_line_needs_fresh_words():
    lines = Reply(text="Ann is busy 9-10\nthe meeting is for Ann", confidence=0.2)
    result, _ = read("Ann is out 9-10.", lines, "Ann is busy 9-10", domain="meeting")
    assert result.reading[0].statements == ("Ann is busy 9-10",)


def test_a_sure_reading_costs_nothing_more():
    _, model = read(TASK, START, STUDY, care="think,vote,search")
    assert len(model.requests) == 2


def test_thinking_comes_before_the_second_reading():
    result, model = read(TASK, START, UNSURE_DEN, " The study is wanted.", STUDY, care="think")
    assert "(item-at mug study)" in result.problem_pddl
    assert model.requests[-1].messages[-1].text.endswith("The study is wanted.\n")


def test_the_majority_wins_a_vote_and_without_one_the_user_is_asked():
    result, model = read(TASK, START, UNSURE_DEN, STUDY, STUDY, care="vote")
    assert "(item-at mug study)" in result.problem_pddl
    assert [request.seed for request in model.requests[2:]] == [1, 2]

    result, _ = read(TASK, START, UNSURE_DEN, STUDY, "goal: mug is in hall", care="vote")
    assert "den" in result.questions[0]
    assert "study" in result.questions[0]


def test_the_search_goes_back_from_a_reading_that_leads_nowhere():
    text = "Q1 is beneath Q2. Swap them."
    first, goal = "now: Q1 is on the table\nnow: Q1 is on Q2", "goal: Q1 is on Q2"
    unmended = [first, goal, first, goal]
    dead_end = ["now: Q2 is on Q1\nnow: Q1 is on Q2", goal, goal]
    assert read(text, *unmended, domain="blocks")[0].status == "needs_input"
    result, _ = read(text, *unmended, *dead_end, "now: Q2 is on Q1", care="search", domain="blocks")
    assert result.reading[0].statements == ("now: Q2 is on Q1",)


def test_the_critic_looks_twice_at_most():
    result, model = read(TASK, START, DEN, "2: invented", STUDY, "2: missing", STUDY, care="critic")
    assert "(item-at mug study)" in result.problem_pddl
    assert not model.replies


def test_extra_work_ends_with_the_budget():
    wordy = Reply(text="...", completion_tokens=400)
    _, model = read(TASK, START, UNSURE_DEN, wordy, DEN, care="think,vote,critic")
    assert len(model.requests) == 4


def test_a_strong_model_reads_parts_and_then_their_conflict():
    def notes(number, *statements):
        return json.dumps({"sentences": [{"number": number, "statements": statements}]})

    text = f"{SCENE}{'What a lovely house this is! ' * 21}It belongs in the den."
    replies = [
        notes(1, *START.split("\n")),
        notes(23, "now: mug is in den"),
        notes(1, *START.split("\n")),
        notes(23, DEN),
    ]
    result, model = read(text, *replies, care="parts", takes_grammar=False)
    assert "Names so far: hall, mug" in model.requests[1].messages[-1].text
    assert "The robot and" not in model.requests[1].messages[-1].text
    assert result.status == "valid"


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
    replies = ["now: the robot is in hall", DEN, START]
    assert read(TASK, *replies)[0].status == "valid"
    assert all_lessons() == []
    read(TASK, *replies, care="lessons")
    assert [(each.source, "\n".join(each.statements)) for each in all_lessons()] == [("checker", START)]


def test_an_unknown_kind_of_care_is_named():
    with pytest.raises(InputError, match='"ponder"'):
        read(TASK, care="vote, ponder")
