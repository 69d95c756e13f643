"""Control flow of the route for strong models. The model is scripted, so nothing here says how well one reads."""

import json
from pathlib import Path

import pytest

import llmp
from llmp.domain.library import open_domain
from llmp.llm.profile import ModelProfile
from llmp.reading.checks import check_inexpressible, check_strong
from llmp.reading.claims import Part, Reading
from llmp.reading.whole import WholeReader
from tests.reading.support import ERRAND, MUG, NO_FAULTS, START, aside, notes, read, statements
from tests.scripted import ScriptedModel


def correct_readings():
    for line in Path(__file__).with_name("correct_readings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            folder = open_domain(line.strip("[]"))[0]
        elif line and not line.startswith("#"):
            yield folder, *line.split(" => ")


def test_correct_readings_of_varied_prose_pass_the_checks_unchanged():
    readings = list(correct_readings())
    assert len(readings) >= 100
    for folder, text, written in readings:
        items = [each.partition(" <- ") for each in written.split(" | ")]
        entry = {
            "statements": [first for first, mark, _ in items if not mark],
            "unread": [{"reason": a, "words": b} for a, _, b in items if a in ("aside", "replaced")],
            "worked_out": [{"value": a, "words": b} for a, mark, b in items if mark and a not in ("aside", "replaced")],
        }
        reader = WholeReader(folder, ScriptedModel(notes(entry), takes_grammar=False), print)
        blank = Reading(text, (Part(text, (0, len(text))),))
        reading = Reading(text, tuple(reader.read(blank, [0])))
        assert [*reader.slips[0], *check_strong(reading, [0], folder), *check_inexpressible(reading, [0])] == [], text
        assert list(map(str, reading.statements)) == entry["statements"]


def test_one_call_reads_and_one_looks_again_even_where_the_server_takes_grammars():
    model = ScriptedModel(notes(START, ERRAND, aside("Ticket 4471")), NO_FAULTS)
    model.profile = ModelProfile(strong=True)
    result = llmp.translate(f"{MUG} Ticket 4471.", "delivery", model=model)
    assert (result.status, result.to_dict()["unread"]) == ("valid", [{"text": "Ticket 4471", "reason": "aside"}])
    assert [request.grammar for request in model.requests] == [None, None]


@pytest.mark.parametrize(
    ("faulty", "words"),
    [(ERRAND.replace("study", "garage"), "neither in the text"), ("mug -> study", "fits no form"), ("", "neither a")],
)
def test_faults_go_back_a_bounded_number_of_times(faulty, words):
    result, model = read(MUG, notes(START, faulty), notes(ERRAND, first=2), NO_FAULTS, strong=True)
    assert result.status == "valid"
    assert words in model.requests[1].messages[-1].text
    assert read(MUG, *[notes(START, faulty)] * 2, strong=True)[0].status == "needs_input"


def test_what_the_domain_cannot_say_is_a_question_that_accepting_does_not_settle():
    replies = notes(START, ERRAND, aside("Keep it upright", "inexpressible"))
    result, _ = read(f"{MUG} Keep it upright.", replies, strong=True, accept=True)
    assert (result.status, result.provisional, result.problem_pddl) == ("needs_input", False, None)
    assert '"Keep it upright"' in result.questions[0]
    assert read(f"{MUG} Keep it upright.", replies, strong=True, answers=["no"])[0].status == "needs_input"
    result, _ = read(f"{MUG} Keep it upright.", replies, strong=True, answers=["yes"])
    assert (result.status, result.unread[0].reason) == ("valid", "inexpressible")


def test_a_fault_from_the_second_look_is_mended_or_makes_the_plan_provisional():
    swapped = notes(START, "now: mug is in study\ngoal: mug is in kitchen")
    fault = json.dumps({"faults": [{"number": 2, "fault": "The rooms are swapped."}]})
    assert statements(read(MUG, swapped, fault, notes(ERRAND, first=2), NO_FAULTS, strong=True)[0])[1:] == ERRAND.split(
        "\n"
    )
    result, _ = read(MUG, swapped, fault, notes(), strong=True)
    assert result.provisional and "swapped" in result.questions[0]


def test_an_objection_goes_back_once_and_then_to_the_user():
    text = "The robot is in the hall. Bring the mug to the study."
    result, model = read(text, notes(START, "goal: mug is in study"), notes(), strong=True)
    assert result.questions == ["Where is mug at the start?"]
    assert "Add nothing that the text does not say" in model.requests[1].messages[-1].text


def test_code_does_the_sums_and_writes_ranges_out():
    text = "Coats C1 to C3 take 45 minutes from 2pm. Drying takes twice that, from 50 minutes after 2pm."
    second = "Drying takes {2 * 45} minutes\nDrying can start from {14:00 + 50}"
    result, _ = read(
        text, notes("work starts at 2pm\nC1..C3 take 45 minutes", second), NO_FAULTS, strong=True, domain="project"
    )
    assert statements(result)[1:] == [
        "C1, C2, C3 take 45 minutes",
        "Drying takes 90 minutes",
        "Drying can start from 14:50",
    ]


def test_a_value_that_is_worked_out_needs_words_that_are_in_the_text():
    entry = {"statements": ["Drying takes 90 minutes"], "worked_out": [{"value": "90 minutes", "words": "ninety"}]}
    assert read("Drying takes ages.", notes(entry), notes(), strong=True, domain="project")[0].provisional
