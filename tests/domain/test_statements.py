import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.domain.forms import parse_templates, quote
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_readback, parse_statement
from llmp.language.numbers import whole_number
from llmp.language.words import name_key

BLOCKS = open_domain("blocks")[0].forms
DELIVERY = open_domain("delivery")[0].forms


@pytest.mark.parametrize(
    ("line", "form", "names"),
    [
        ("now: a is on b", "start_on", ["a", "b"]),
        ("now: b is under a", "start_on", ["a", "b"]),
        ("- NOW: Red, Green and the Blue are on the floor.", "start_table", ["Red", "Green", "Blue"]),
        ("goal: from the table up: 甲、乙，丙", "goal_up", ["甲", "乙", "丙"]),
        ("now: “salt, and pepper” is on Zoë’s box", "start_on", ["salt, and pepper", "Zoë's box"]),
    ],
)
def test_a_statement_gives_its_form_and_names(line, form, names):
    statement = parse_statement(line, BLOCKS)
    assert (statement.form.name, statement.names()) == (form, names)


@pytest.mark.parametrize(
    "line",
    [
        "now: the mug is in the kitchen and the cup is in the hall",
        "now: everything is in the kitchen",
        "now: it is in the hall",
        "hall connects to kitchen, kitchen connects to study",
        "hall connects to kitchen but only at night",
        "the robot can carry lots",
    ],
)
def test_prose_that_resembles_a_form_is_not_taken_for_a_statement(line):
    assert parse_statement(line, DELIVERY) is None


names = st.text(
    st.characters(categories=["L", "N", "P", "S"], exclude_characters='"“”„’‘，、：'), min_size=1, max_size=12
)


@given(names, names)
def test_any_name_survives_being_written_and_parsed(upper, lower):
    statement = parse_statement(f"now: {quote(upper)} is on {quote(lower)}", BLOCKS)
    assert statement.names() == [upper, lower]
    assert parse_statement(str(statement), BLOCKS) == statement


@given(st.lists(st.sampled_from(["now:", "goal:", "is", "on", "a", ",", '"', "the", "table", "#", "\n", "."])))
def test_every_line_is_a_statement_a_sentence_or_a_stray(words):
    text = " ".join(words)
    passages, strays = parse_readback(text, BLOCKS)
    assert all(text.split("\n")[number - 1].strip() == line for number, line in strays)
    assert all(parse_statement(str(each), BLOCKS) == each for passage in passages for each in passage.statements)


def test_spellings_of_one_name_share_a_key_and_others_do_not():
    assert len({name_key(name) for name in ("Block 12", "block-12", "BLOCK12", "block_12")}) == 1
    assert len({name_key(name) for name in ("1-11", "11-1", "111", "C", "C++")}) == 5


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Forty-two", 42),
        ("a hundred and six", 106),
        ("1,200", 1200),
        ("两", 2),
        ("四十五", 45),
        ("一百零五", 105),
        ("x", None),
    ],
)
def test_numbers(text, number):
    assert whole_number(text) == number


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["{a:x} {b:x} go"], "between"),
        (["{x} on {x}"], "one name"),
        (["{x on"], "bracket"),
        (["a {x}", "b {y}"], "lacks"),
    ],
)
def test_a_faulty_template_says_why(texts, cause):
    with pytest.raises(ValueError, match=cause):
        parse_templates(texts)
