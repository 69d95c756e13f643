import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.workflow.figures import Evidence

EVIDENCE = Evidence(
    [
        {"Ana": 38.0, "Ben": 31.5, "total": 1200},
        [{"id": 112, "title": "Gateway", "due": "2026-03-13"}, {"id": 113, "title": "Checkout", "at": "09:30"}],
        {"change": -7, "share": "75%", "size": 2_500_000},
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        "Ana logged 38 hours and Ben 31.50, of 1,200.",
        "Ana and Ben logged 38 and 31.5, respectively.",
        "1. Two tasks wait: Gateway (#112), due March 13, 2026.\n2. Checkout (113) at 09:30.",
        "No one is late. It fell by 7, or -7, to seventy-five percent of 2.5 million on 13 March.",
        "Ana's task 112 may slip to 9:30, as one of two in 2026.",
        "Ana logged the most and Ben the fewest. Ben logged the second most, or at most 31.5.",
        "Ana做了三十八小时，一共1200。",
    ],
)
def test_figures_of_the_outputs_pass_however_they_are_written(text):
    assert EVIDENCE.faults(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Ana logged 39 hours.",
        "Ana logged 31.5 hours, and Ben 38.",
        "Gateway is task 113.",
        "Ben logged the most hours, 31.5.",
        "The lowest number is Checkout's.",
        "Together 69.5.",
        "Ben logged 31 hours.",
        "There are 13 tasks.",
        "There are nine tasks.",
        "It is due on March 14.",
        "It is due 2026-03-12.",
        "We made 1200 million, or 75k.",
        "It rose by .75.",
        "It came to -75.",
        "Ana logged twice as much.",
        "Two thirds are done.",
        "有九个任务。",
        "It took ４０ hours.",
    ],
)
def test_any_other_figure_is_a_fault(text):
    assert EVIDENCE.faults(text)


@given(st.sets(st.integers(10, 10**12), min_size=2, max_size=6), st.sampled_from(["{}", "{:,}", "${}.00", "({}%)"]))
def test_a_number_passes_exactly_if_an_output_has_it(numbers, style):
    absent, *present = numbers
    evidence = Evidence([{"values": present}])
    assert not any(evidence.faults(f"It is {style.format(number)} now.") for number in present)
    assert evidence.faults(f"It is {style.format(absent)} now.")


@given(st.text(st.sampled_from("0123456789.,-:/e+ mayMAY万一ſK٣\n")))
def test_any_text_bears_itself_out(text):
    assert Evidence([text]).faults(text) == []
