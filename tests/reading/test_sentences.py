import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.language.arithmetic import calculated
from llmp.language.clauses import split_clauses
from llmp.language.ranges import spell_out
from llmp.language.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Prof. Okafor is in Lab B. Go there by 2.30!", ["Prof. Okafor is in Lab B.", "Go there by 2.30!"]),
        ("Start at 9 a.m. sharp. End at 5 p.m. Thanks", ["Start at 9 a.m. sharp.", "End at 5 p.m.", "Thanks"]),
        ("杯子在厨房。请拿来！", ["杯子在厨房。", "请拿来！"]),
        ("To do:\n- sweep\n2) mop it\n\n---", ["To do:", "sweep", "mop it"]),
        (
            "The robot, which we bought some time last spring, is in the\nHall. Fetch it.",
            ["The robot, which we bought some time last spring, is in the Hall.", "Fetch it."],
        ),
        ("p1 is red; p2 is blue. Invite Ann; Bo; Cy.", ["p1 is red;", "p2 is blue.", "Invite Ann; Bo; Cy."]),
        ("| Item | To |\n|---|---|\n| mug | study |", ["Item: mug, To: study"]),
        ('item,to\nmug,study\n"cup, blue",hall', ["item: mug, to: study", "item: cup, blue, to: hall"]),
    ],
)
def test_splitting(text, sentences):
    assert [each.text for each in split_sentences(text)] == sentences


def test_a_heading_holds_until_a_blank_line_after_its_items():
    sentences = split_sentences("## Monday\n\n- Ann 9-10\n- Bo 1-2\nTuesday:\nAnn 3-4\n\nFind an hour.")
    assert [each.heading for each in sentences] == ["", "Monday:", "Monday:", "", "Tuesday:", ""]


@given(st.text("ab1 .!?;:。\n'", max_size=80))
def test_no_letter_is_lost(text):
    def letters(of):
        return {character for character in of if character.isalpha()}

    assert letters("".join(each.text for each in split_sentences(text))) == letters(text)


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


@pytest.mark.parametrize(
    "clauses",
    [
        ["Oak is on Elm and Elm is on Ash"],
        ["The Oak crate is on the Elm crate", "and the Elm crate is on the floor."],
        ["Please take the mug, the cup and the pen from the hall to the den,", "and the rug goes to the loft."],
        ["At the moment Oak is on top of Elm,", "and Ash, Fir, Yew, and Teak are on the table."],
        ["Oak has to go on the floor with Elm on top,", "and Ash is to go on Elm."],
        ["At the moment the big mug is in the den, and so is the blue cup."],
        ["Please move the crates round so that Oak, Elm, Fir, and Ash are on the floor."],
        ["This is what I want in the end: Oak, Elm, Fir, and Ash should be on the floor."],
        ["Lena has to paint the wall, 30 minutes,", "and Omar has to lay the carpet, 60 minutes."],
        ["When the paint on both of the walls is dry, Lena can lay the new carpet."],
        ["The door and the sill need the saw, and then go to the lathe for 5 and 6 minutes respectively."],
    ],
)
def test_clauses(clauses):
    sentence = " ".join(clauses)
    assert [sentence[start:end] for start, end in split_clauses(sentence)] == clauses


@given(
    st.lists(st.sampled_from(["Oak", "is on", "the mug", "and", ",", ":", "(", ")", "then", "5", "，"]), max_size=40)
)
def test_clauses_cover_their_sentence(words):
    sentence = " ".join(words).replace(" ,", ",")
    assert "".join(sentence[a:b] for a, b in split_clauses(sentence)).replace(" ", "") == sentence.replace(" ", "")


@pytest.mark.parametrize(
    ("line", "result"),
    [("{3 * (10 + 5)} min", "45 min"), ("{45 / 2}", "22.5"), ("{9:40 + 35}", "10:15"), ("{10:00 - 9:15}", "45")],
)
def test_sums(line, result):
    assert calculated(line) == result


@pytest.mark.parametrize("line", ["{9 ** 9 ** 9}", "{1 / 0}", "{23:00 + 600}", "{(}", "{item}"])
def test_what_is_no_plain_sum_stays(line):
    assert calculated(line) == line


def test_a_list_whose_items_have_commas_is_no_table():
    items = ["lamp, attic to den", "rug, hall to den", "vase, den to porch"]
    assert [each.text for each in split_sentences("\n".join(f"* {item}" for item in items))] == items
