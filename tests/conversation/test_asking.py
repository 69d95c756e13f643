"""`ask`, and the changes that would give a plan."""

import pytest

import llmp
from tests.conversation.support import FLAT, QUICK, asked, changed, planned, revised


def test_why_not_gives_the_alternative_and_its_cost():
    result = asked(planned(FLAT), "Why not: robot is in yard?")
    assert (result.status, len(result.steps)) == ("solved", 7)
    assert "has 7 steps; the present one has 6 steps" in result.explanation


def test_why_not_gives_the_sentences_that_forbid_it():
    earlier = planned(f"{FLAT}# The yard is flooded.\nnever: robot is in yard", **QUICK)
    result = asked(earlier, "why not: at some point: robot is in yard", **QUICK)
    assert result.status == "unsolvable"
    assert '"The yard is flooded."' in result.explanation


def test_why_not_takes_a_step_in_the_plans_own_words():
    result = asked(planned(FLAT), "why not: Move robot from yard to shed", **QUICK)
    assert "Move robot from yard to shed" in changed(result, "added")


def test_what_if_gives_the_best_plan_and_not_the_closest():
    result = asked(planned(FLAT), "what if: hall connects to study")
    assert changed(result, "added") == ["Move robot from hall to study"]
    assert "nothing would change" in asked(planned(FLAT), "what if: never: robot is in shed").explanation


def test_a_step_is_explained_by_what_happens_without_it():
    assert "There is a plan without step 3" in asked(planned(FLAT), "why step 3?", **QUICK).explanation
    needed = asked(planned(FLAT), "why: pick up mug", **QUICK)
    assert needed.status == "unsolvable"
    assert '"mug is in study"' in needed.explanation
    assert "plate" not in needed.explanation


def test_a_question_that_cannot_be_answered_is_asked_back():
    assert "steps 1 to 6" in asked(planned(FLAT), "why step 7").questions[0]
    assert "No step is" in asked(planned(FLAT), "why this step?").questions[0]
    with pytest.raises(llmp.InputError, match="empty"):
        asked(planned(FLAT), "what if?")


@pytest.mark.parametrize(
    ("text", "domain", "offer"),
    [
        (f"{FLAT}never use: lab\nnever use: yard", "delivery", 'Drop "never use: lab"'),
        (f"{FLAT}at most 0 times: pick up anything", "delivery", '"at most 2 times: pick up'),
        ("now: the robot is in x. x connects to y. z connects to w. goal: the robot is in z", "delivery", "Add"),
        (
            "now: a, b are on the table. goal: a is on b\nnever use: a\nnever use: b",
            "blocks",
            'Drop "never use: a" and',
        ),
    ],
)
def test_each_suggestion_gives_a_plan(text, domain, offer, suggestions):
    result = planned(text, domain, **QUICK)
    assert result.status == "unsolvable"
    assert any(offer in each.text for each in result.suggestions)
    for suggestion in result.suggestions:
        assert revised(result, "\n".join(suggestion.statements), **QUICK).status == "solved"
