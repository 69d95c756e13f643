import pytest

import llmp
from llmp.language.spelling import close_names

OVENS = "Loaves go on oven for 40 min\nBuns go on ovens for 20 min\n"


@pytest.mark.parametrize(
    "pair",
    [
        ("oven", "ovens"),
        ("small box", "small boxes"),
        ("pantry", "pantries"),
        ("shelf", "shelves"),
        ("José", "Jose"),
        ("Łukasz", "Lukasz"),
        ("study", "studdy"),
        ("Ana", "Anna"),
        ("kitchen", "kitchin"),
        ("lathe 2", "lahte 2"),
    ],
)
def test_close_names_are_found(pair):
    assert close_names(["hall", *pair]) == [pair]


@pytest.mark.parametrize(
    "pair",
    [
        ("lathe 1", "lathe 2"),
        ("lathe 1", "lathe 11"),
        ("Job A", "Job B"),
        ("roomA", "roomB"),
        ("blocka", "blockb"),
        ("Row AAA", "Row AAAA"),
        ("Phase III", "Phase IIII"),
        ("bay eight", "bay eighty"),
        ("bedroom", "guest bedroom"),
        ("rack", "track"),
        ("mug", "mop"),
        ("C", "C++"),
        ("第一会议室", "第二会议室"),
    ],
)
def test_numbered_lettered_and_containing_names_are_not_close(pair):
    assert close_names(pair) == []


def test_close_names_get_a_question_that_a_statement_answers():
    asked = llmp.plan(OVENS, "jobshop")
    assert asked.status == "needs_input"
    assert "oven and ovens" in asked.questions[0]
    assert llmp.plan(OVENS + "ovens is another name for oven", "jobshop").makespan == 60
    assert llmp.plan(OVENS + "oven and ovens are different", "jobshop").makespan == 40


def test_names_of_two_types_or_in_one_list_raise_no_question():
    assert llmp.plan("paint takes 1 hour\npaints does paint", "project").status == "solved"
    assert llmp.plan("now: Ana, Anna are on the table\ngoal: Ana is on Anna", "blocks").status == "solved"


def test_other_names_chain():
    text = "a takes 1 hour\nb takes 1 hour\nBo does a\nRobert does b\nBo is another name for Bob\n"
    assert llmp.plan(text + "Bob is another name for Robert", "project").makespan == 120


def test_a_name_past_the_limit_is_refused_by_it():
    for name in ("x" * 81, f'"{"x " * 50}"'):
        result = llmp.plan(f"{name} takes 1 hour", "project", model="none.gguf")
        assert "the limit for a name is 80" in result.questions[0]


def test_a_number_past_the_limit_is_refused_by_it():
    with pytest.raises(llmp.InputError, match="999,999,999"):
        llmp.plan("there are 12345678901 of oven", "project", model="none.gguf")


def test_a_name_of_many_words_needs_no_model():
    assert llmp.plan("mend the big old red garden gate takes 1 hour", "project", model="none.gguf").makespan == 60
