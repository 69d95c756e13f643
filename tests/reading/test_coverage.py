"""A small model's reading that loses or invents something is never taken as it stands."""

from dataclasses import replace
from functools import cache

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from llmp.domain.library import open_domain
from llmp.domain.statements import parse_statement
from llmp.reading.checks import check_small, clauses_of
from llmp.reading.claims import Claim, Part, Reading
from llmp.reading.understanding import understand
from llmp.reading.vocabulary import learn_vocabulary

TASKS = {
    "blocks": {
        "Oak sits on Elm.": ["now: Oak is on Elm"],
        "Elm and Ash are on the table.": ["now: Elm, Ash are on the table"],
        "Fir is on the floor with Yew on top.": ["now: Fir is on the table", "now: Yew is on Fir"],
        "The arm is empty.": ["now: the arm is empty"],
        "Put Ash on Oak and Oak on Yew.": ["goal: Ash is on Oak", "goal: Oak is on Yew"],
    },
    "delivery": {
        "The robot is in the hall.": ["now: the robot is in hall"],
        "It carries two items at a time.": ["capacity: the robot can carry two"],
        "Bring the mug from the den to the loft.": ["now: mug is in den", "goal: mug is in loft"],
        "A cup and a pen are in the porch.": ["now: cup, pen are in porch"],
        "The cup goes to the den.": ["goal: cup is in den"],
        "Then it should go back to where it started.": ["goal: the robot is back at its start"],
    },
    "jobshop": {
        "We have 2 saws.": ["there are 2 of saw"],
        "Door: saw 10 min, lathe 10 min.": ["Door goes on saw for 10 min", "Door goes on lathe for 10 min"],
        "The sill needs 25 minutes on the lathe.": ["sill goes on lathe for 25 minutes"],
        "Work starts at 8am.": ["work starts at 8am"],
    },
    "project": {
        "Lena does the sanding, 40 minutes.": ["Lena does sanding", "sanding takes 40 minutes"],
        "Omar does the painting, 2 hours.": ["Omar does painting", "painting takes 2 hours"],
        "The painting comes after the sanding.": ["painting comes after sanding"],
    },
    "meeting": {
        "Book 30 minutes for Ann and Bo.": ["the meeting lasts 30 minutes", "the meeting is for Ann, Bo"],
        "It can be 9am to 5pm.": ["the meeting can be 9am to 5pm"],
        "Ann is busy 9am to 11am.": ["Ann is busy 9am to 11am"],
        "Bo is free all day.": ["Bo has nothing booked"],
        "Take the latest slot.": ["take the latest slot"],
    },
}


@cache
def correct(domain):
    folder, text, parts = open_domain(domain)[0], "", []
    for sentence, lines in TASKS[domain].items():
        span = (len(text), len(text) + len(sentence))
        parts.append(Part(sentence, span, tuple(Claim(parse_statement(x, folder.forms), (span,)) for x in lines)))
        text += f"{sentence}\n"
    return folder, learn_vocabulary(folder), Reading(text, tuple(parts))


def stands(domain, reading):
    folder, vocabulary, _ = correct(domain)
    findings = tuple(check_small(reading, range(len(reading.parts)), vocabulary))
    return not findings and understand(folder, reading).draft.scene is not None


def test_the_correct_readings_stand():
    for domain in TASKS:
        _, vocabulary, reading = correct(domain)
        assert all(len(clauses_of(reading, part.span, vocabulary.has_times)) == 1 for part in reading.parts)
        assert list(check_small(reading, range(len(reading.parts)), vocabulary)) == []
        assert stands(domain, reading)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(list(TASKS)), st.sampled_from(["drop", "replace", "add"]), st.data())
def test_a_reading_that_drops_a_statement_or_has_a_foreign_name_or_number_never_stands(domain, change, data):
    reading = correct(domain)[2]
    index = data.draw(st.integers(0, len(reading.parts) - 1))
    part = reading.parts[index]
    claim = data.draw(st.sampled_from(part.claims))
    claims, statement = [each for each in part.claims if each is not claim], claim.statement
    if change != "drop":
        assume(statement.template.slots)
        slot = data.draw(st.sampled_from(statement.template.slots))
        names = ["Zed", *(name for each in reading.statements for name in each.names())]
        values = {"count": ["3", "seven"], "duration": ["1 min", "7 minutes"], "time": ["7am"], "period": ["1pm-2pm"]}
        new = data.draw(st.sampled_from(values[slot.value_kind] if slot.value_kind else names))
        assume(new.casefold() not in part.sentence.casefold())
        old = statement.fillers[slot.name]
        fillers = {
            **statement.fillers,
            slot.name: (*(old if slot.shape != "one" and change == "add" else old[1:]), new),
        }
        claims += [replace(claim, statement=replace(statement, fillers=fillers)), *([claim] if change == "add" else [])]
    assert not stands(domain, reading.with_part(index, replace(part, claims=tuple(claims))))


def test_a_plain_fact_does_not_stand_as_the_first_goal():
    reading = correct("blocks")[2]
    first, *others = reading.parts
    goal = parse_statement("goal: Oak is on Elm", correct("blocks")[0].forms)
    wished = replace(first, claims=(replace(first.claims[0], statement=goal),))
    findings = check_small(replace(reading, parts=(wished, *others)), range(len(reading.parts)), correct("blocks")[1])
    assert [each.question for each in findings] == ['Does "Oak sits on Elm." mean "goal: Oak is on Elm"?']
