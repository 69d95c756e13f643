"""A second reading, after the rules objected to the first."""

import llmp
from llmp.reading.grammar import name_vocabulary
from tests.scripted import ScriptedModel

TASK = "P, Q and R lie on the table. Leave P on the table, Q on P, and R on Q."
START = "now: P, Q, R are on the table"
SWEPT = "goal: P, Q, R are on the table\ngoal: R is on Q"
APART = "goal: P is on the table\ngoal: Q is on P\ngoal: R is on Q"


def read(*replies):
    model = ScriptedModel(*replies)
    return llmp.translate(TASK, "blocks", model=model), model


def test_a_list_that_swept_in_too_much_is_read_again_a_name_at_a_time():
    result, model = read(START, SWEPT, START, APART)
    assert result.reading[1].statements == tuple(APART.split("\n"))
    first, last = (model.requests[index].grammar for index in (1, -1))
    assert '(", "' in first
    assert '(", "' not in last


def test_a_word_may_be_capitalised_where_a_longer_name_starts_like_it():
    assert "Cart" in name_vocabulary("the carts at Cartwright")
    assert "Cart" not in name_vocabulary("the carts at Otley")
