"""Clauses that are read by analogy with the worked examples, alone or beside a scripted model."""

import time
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmp.domain.library import open_domain
from llmp.domain.statements import parse_statement
from llmp.reading.analogy import Analogy, Fit
from tests.reading.support import read, statements


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        (
            "blocks",
            "Teal is on plum. Plum and lime are both on the table. Put plum on lime.",
            ["now: Teal is on plum", "now: plum, lime are on the table", "goal: plum is on lime"],
        ),
        (
            "jobshop",
            "The hub needs 15 minutes on the lathe and then 10 on the mill.",
            ["hub goes on lathe for 15 minutes", "hub goes on mill for 10"],
        ),
    ],
)
def test_a_task_worded_as_the_examples_are_needs_no_model(domain, text, expected):
    result, model = read(text, domain=domain, by_analogy=True)
    assert (result.status, statements(result), model.requests) == ("valid", expected, [])


NAMES = st.lists(st.from_regex(r"[KLMPQ][1-9]", fullmatch=True), min_size=3, max_size=8, unique=True)
WORDINGS = ["{0} is on {1}", "{0} sits on top of {1}", "{1} is underneath {0}", "{0} rests on {1}"]


@settings(max_examples=8, deadline=None, derandomize=True)
@given(NAMES, st.data())
def test_a_pile_told_in_one_sentence_is_read_whole_and_the_right_way_up(names, data):
    pairs = list(zip(names[1:], names, strict=False))
    facts = ", ".join(data.draw(st.sampled_from(WORDINGS)).format(*pair) for pair in pairs)
    text = f"{names[0]} is on the table, {facts}. Put {names[0]} on {names[-1]}."
    result, _ = read(text, *["nothing"] * 20, domain="blocks", by_analogy=True, accept=True)
    piled = [f"now: {upper} is on {lower}" for upper, lower in pairs]
    assert statements(result) == [f"now: {names[0]} is on the table", *piled, f"goal: {names[0]} is on {names[-1]}"]


def test_a_loose_fit_stands_only_if_the_model_reads_the_same():
    text = "now: Oak, Elm are on the table\ngoal: the arm is empty\nPut Oak on Elm."
    wish = parse_statement("goal: Oak is on Elm", open_domain("blocks")[0].forms)
    with patch.object(Analogy, "read", return_value=Fit([wish], slips=1, cost=0)):
        agreed, model = read(text, str(wish), domain="blocks", by_analogy=True)
        alone, _ = read(text, "nothing", "nothing", domain="blocks", by_analogy=True)
    assert (agreed.status, len(model.requests)) == ("valid", 1)
    assert (alone.provisional, statements(alone)[-1]) == (True, str(wish))


def test_a_contradiction_is_not_read_as_a_wish():
    text = "Oak and Elm are on the table. Ash is on Oak. Ash is on Elm. Put Oak on Elm."
    result, _ = read(text, *["nothing"] * 4, domain="blocks", by_analogy=True)
    assert result.status == "needs_input"


def test_a_long_list_is_read_quickly():
    start = time.process_time()
    result, _ = read(
        "Blocks 1 to 60 are on the table. Put block 1 on block 2.", *["nothing"] * 4, domain="blocks", by_analogy=True
    )
    assert "(on block1 block2)" in result.problem_pddl
    assert time.process_time() - start < 15


def test_the_examples_overrule_a_small_models_pick_of_a_neighbouring_domain():
    text = "The hub needs 15 minutes on the lathe and then 10 on the mill. The pin needs 5 minutes on the mill."
    result, _ = read(text, "project", domain=None, by_analogy=True)
    assert (result.status, result.domain) == ("valid", "jobshop")


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        ("trip", "I want to spend 4 days in Turku.", "I spend 4 days in Turku"),
        ("trip", "The whole tour takes 12 days.", "the trip lasts 12 days"),
        ("rota", "Nobody should work more than 5 days in a row.", "everyone works at most 5 days in a row"),
    ],
)
def test_days_are_a_count_where_a_form_counts_them(domain, text, expected):
    assert statements(read(text, expected, "nothing", domain=domain, by_analogy=True)[0]) == [expected]
