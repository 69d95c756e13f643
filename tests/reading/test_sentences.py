import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.reading.sentences import split_sentences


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
