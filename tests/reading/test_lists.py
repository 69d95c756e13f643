"""What code does to a sentence before the model sees it, and to the statements afterwards."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_statement
from llmp.reading.lists import spell_out
from llmp.reading.repeats import fold
from tests.scripted import ScriptedModel

BLOCKS = open_domain("blocks")[0].forms
NUMBERS = st.lists(st.integers(1, 99), min_size=4, max_size=30, unique=True)


def unfolded(folded, *lines):
    statements = folded.unfold([parse_statement(line, BLOCKS) for line in lines])
    return statements and [str(each) for each in statements]


def statements_of(text, domain, *replies):
    result = llmp.translate(text, domain, model=ScriptedModel(*replies, *["nothing"] * 4))
    return [line for each in result.reading for line in each.statements]


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Bins B08 through B11 are full", "Bins B08, B09, B10 and B11 are full"),
        ("Tubs 1 to 4, except 3, are here", "Tubs 1, 2 and 4, except 3, are here"),
        ("from Bay 2 through Bay 4", "from Bay 2, Bay 3 and Bay 4"),
        ("x-1 x-2 x-3 are free", "x-1, x-2, x-3 are free"),
        ("Aisles C to F, except E, are shut", "Aisles C, D and F, except E, are shut"),
        ("Gate A through Gate C", "Gate A, Gate B and Gate C"),
        ("Walk from A to D", None),
        ("Drive from bay1 to bay4", None),
        ("It moves 1 to 5", None),
        ("Shelf K1-4 is empty", None),
    ],
)
def test_ranges_are_written_out_and_trips_are_not(text, spelled):
    assert spell_out(text, has_times=False) == (spelled or text)


def test_hours_are_no_range_of_names():
    assert spell_out("Mondays 9 to 12", has_times=True) == "Mondays 9 to 12"


@given(NUMBERS, st.booleans())
def test_a_list_comes_back_whole_and_in_order(numbers, is_reversed):
    folded = fold(f"The pile is made of tins {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}.")
    assert folded.sentence == f"The pile is made of tins {numbers[0]}, {numbers[1]} and {numbers[-1]}."

    def pile(members):
        return "now: from the table up: " + ", ".join(f"tin {n}" for n in members[:: -1 if is_reversed else 1])

    assert unfolded(folded, pile([*numbers[:2], numbers[-1]])) == [pile(numbers)]


@given(NUMBERS)
def test_parallel_clauses_come_back_whole(numbers):
    pairs = [(f"a{number}", f"z{number + 1}") for number in numbers]
    folded = fold("Put " + ", ".join(f"{upper} onto {lower}" for upper, lower in pairs))
    lines = [f"goal: {upper} is on {lower}" for upper, lower in pairs]
    assert unfolded(folded, *lines[:2], lines[-1]) == lines


def test_a_reading_that_treats_the_items_differently_is_not_extended():
    folded = fold("Stack t1, t2, t3, t4 and t5.")
    assert unfolded(folded, "goal: t2 is on t1", "goal: t5 is on t2") is None


def test_a_run_of_hours_is_shown_short_and_read_whole():
    hours = "Monday 9-10, 11-12 and Tuesday 2-3"
    model = ScriptedModel("Ann is busy Monday 9-10", "the meeting lasts 60 minutes")
    result = llmp.translate(f"Ann is out {hours}. Bo is out Friday 1-2 or 4-5. Book an hour.", "meeting", model=model)
    assert [each.statements[0] for each in result.reading[:2]] == [
        f"Ann is busy {hours}",
        "Bo is busy Friday 1-2 or 4-5",
    ]
    assert result.reading[2].statements == ("the meeting lasts an hour",)
    assert "Tuesday" not in model.requests[0].messages[-1].text


def test_a_day_in_a_heading_reaches_the_lines_under_it():
    text = "Monday:\nAnn 9-10\nTuesday:\nAnn 2-3\nWe can meet 9-5."
    replies = ["nothing", "Ann is busy 9-10", "nothing", "Ann is busy 2-3", "the meeting can be 9-5"]
    assert statements_of(text, "meeting", *replies) == [
        "Ann is busy Monday, 9-10",
        "Ann is busy Tuesday, 2-3",
        replies[-1],
    ]


def test_a_day_alone_lengthens_the_list_before_it():
    assert statements_of("Ann is away on Monday. Friday.", "meeting", "Ann is busy Monday; Friday") == [
        "Ann is busy Monday; Friday"
    ]


def test_a_map_and_numbered_objects_need_no_model(tmp_path):
    (tmp_path / "domain.pddl").write_text(
        "(define (domain yard) (:requirements :typing) (:types cell cart)"
        " (:predicates (at ?c - cart ?p - cell) (way ?a ?b - cell))"
        " (:action roll :parameters (?c - cart ?a ?b - cell) :precondition (and (at ?c ?a) (way ?a ?b))"
        " :effect (and (not (at ?c ?a)) (at ?c ?b))))"
    )
    (tmp_path / "domain.toml").write_text(
        'format = 1\nsummary = "Carts"\n[forms.row]\nsay = "row: {cell...}"\nrole = "row"\n'
        '[forms.carts]\nsay = "there are {count} carts"\n[forms.end]\nsay = "goal: {cart} is at {cell}"\n'
        'goal = "(at ?cart ?cell)"\n'
    )
    (tmp_path / "rules.lp").write_text(
        'init(way(A,B)) :- grid_right(A,B).\ninit(way(A,B)) :- grid_below(A,B).\nobject(@name("cart",1..N),cart) :- '
        'carts(N).\ninit(at(@name("cart",1..N),P)) :- carts(N), grid(1,1,P).\n'
    )
    model = ScriptedModel("there are 3 carts", "goal: cart2 is at c6")
    result = llmp.plan("c1 c2 c3\nc4 c5 c6\nWe own 3 carts. Roll cart2 to c6.", tmp_path, model=model, explain=False)
    assert [step.args[0] for step in result.steps] == ["cart2"] * 3
    assert "(at cart3 c1)" in result.problem_pddl
    assert (result.usage["read"]["sentences"], result.usage["read"]["sentences_by_model"]) == (4, 2)

    (tmp_path / "rules.lp").write_text("object(@__class__(1),cart).")
    with pytest.raises(llmp.InputError, match="can call only @name"):
        llmp.translate("there are 3 carts", tmp_path)
