"""Control flow of both reading routes. The model is scripted, so nothing here says how well a model reads."""

import json

import pytest

import llmp
from llmp import pipeline
from llmp.llm.protocol import Reply
from llmp.reading.options import ReadOptions
from tests.scripted import ScriptedModel

MUG = "The robot is in the hall. Bring the mug from the kitchen to the study."
START = "now: the robot is in hall"
ERRAND = "now: mug is in kitchen\ngoal: mug is in study"


def plan(text, model, domain="delivery", explain=False):
    return llmp.plan(text, domain, model=model, explain=explain)


def notes(*sentences, cannot_express=""):
    entries = [
        {"number": number, "statements": text.splitlines(), "cannot_express": cannot_express}
        for number, text in enumerate(sentences, 1)
    ]
    return json.dumps({"sentences": entries})


def test_each_sentence_is_one_call_after_the_same_prefix():
    model = ScriptedModel(START, ERRAND)
    result = plan(MUG, model)
    assert [step.action for step in result.steps] == ["move", "pick", "move", "drop"]
    assert result.reading[1].statements == tuple(ERRAND.split("\n"))
    first, second = model.requests
    assert second.messages[:-1] == first.messages[:-1]
    assert second.messages[-1].text.startswith(first.messages[-1].text)
    assert '"mug"' in second.grammar
    assert '"mug"' not in first.grammar


def test_one_reading_serves_sentences_of_one_shape_until_a_heading():
    pile = " ".join(f"c{n + 1} tops c{n}." for n in range(1, 40))
    model = ScriptedModel("now: c2 is on c1", "nothing", "goal: c39 is on c40")
    result = llmp.translate(f"{pile} Wanted: \nc39 tops c40.", "blocks", model=model)
    assert "(on c40 c39)" in result.problem_pddl
    assert "(:goal (and (on c39 c40)))" in result.problem_pddl


def test_the_model_may_not_stop_while_a_known_name_is_unused():
    model = ScriptedModel(f"{START}\nnow: mug is in hall", "goal: mug is in den")
    plan("The robot is in the hall with a mug. Take the mug to the den.", model)
    assert ['"#"' in request.grammar for request in model.requests] == [True, False]


def test_an_objection_goes_back_to_the_model():
    model = ScriptedModel(START, "rooms: kitchen\ngoal: mug is in study", ERRAND)
    assert plan(MUG, model).status == "solved"
    assert "Where is mug at the start?" in model.requests[-1].messages[-1].text


def test_a_contradiction_is_not_mended_by_dropping_a_fact():
    text = "The robot is in the hall. The mug is in the den. The mug is in the attic. Take it to the hall."
    readings = [START, "now: mug is in den", "now: mug is in attic", "goal: mug is in hall"]
    result = plan(text, ScriptedModel(*readings, "nothing", "nothing"))
    assert result.status == "needs_input"
    assert "den" in result.questions[0]


def test_a_cut_off_reply_is_never_a_reading():
    cut = Reply(text=ERRAND, cut_off=True)
    result = plan(MUG, ScriptedModel(START, cut, cut, cut))
    assert result.status == "needs_input"
    assert "Bring the mug" in result.questions[0]


def test_the_users_answer_settles_a_question():
    asked = []

    def ask(question):
        asked.append(question)
        return "the kitchen"

    options = ReadOptions(domain="delivery", model=ScriptedModel("now: mug is in kitchen"), ask=ask)
    result = pipeline.translate(f"{START}\nnow: mug is in den\nnow: mug is in attic\ngoal: mug is in hall", options)
    assert asked == ["Where is mug at the start: in attic or in den?"]
    assert "(item-at mug kitchen)" in result.problem_pddl
    assert "(item-at mug den)" not in result.problem_pddl


def test_a_strong_model_reads_in_one_call():
    model = ScriptedModel(notes(START, ERRAND), takes_grammar=False)
    assert len(plan(MUG, model).steps) == 4


@pytest.mark.parametrize(
    ("faulty", "words"), [(ERRAND.replace("study", "garage"), "not in the text"), ("mug -> study", "fits no form")]
)
def test_a_strong_models_faults_go_back_a_bounded_number_of_times(faulty, words):
    mended = ScriptedModel(notes(START, faulty), notes(START, ERRAND), takes_grammar=False)
    assert plan(MUG, mended).status == "solved"
    assert any(words in message.text for message in mended.requests[1].messages)

    stubborn = ScriptedModel(*[notes(START, faulty)] * 5, takes_grammar=False)
    assert plan(MUG, stubborn).status == "needs_input"


def test_a_rule_that_the_domain_cannot_express_is_reported():
    model = ScriptedModel(notes(START, ERRAND, cannot_express="keep it upright"), takes_grammar=False)
    result = plan(MUG, model)
    assert result.status == "needs_input"
    assert "keep it upright" in result.questions[0]


def test_the_domain_is_picked_or_none_fits():
    assert plan(MUG, ScriptedModel("delivery", START, ERRAND), domain=None).domain == "delivery"
    assert plan("Write a poem.", ScriptedModel("other"), domain=None).status == "out_of_scope"


def test_statements_made_up_for_a_heading_are_dropped():
    model = ScriptedModel(START, "goal: the robot is in hall\nrooms: hall", ERRAND)
    result = plan(MUG.replace("Bring", "Here is the job. Bring"), model)
    assert (result.reading[1].statements, len(result.steps)) == ((), 4)
    assert "Here is the job.\n# Bring" in model.requests[-1].messages[-1].text


def test_running_on_after_a_heading_is_not_a_doubt():
    model = ScriptedModel(START, Reply(text="rooms: hall, hall, hall", cut_off=True, confidence=0.001), ERRAND)
    assert plan(MUG.replace("Bring", "Here is the job. Bring"), model).status == "solved"


@pytest.mark.parametrize(
    "model",
    [
        ScriptedModel("goal: mug is in study"),
        ScriptedModel(notes("", "", "goal: mug is in study"), takes_grammar=False),
    ],
    ids=["stepwise", "whole"],
)
def test_among_statements_the_model_reads_only_the_prose(model):
    result = plan(f"# The robot is in the attic.\n{START}\n\nnow: mug is in kitchen\nTake the mug to the study.", model)
    assert result.steps[0].args == ("robot", "hall", "kitchen")
    assert len(model.requests) == 1


def test_a_slip_in_a_statement_is_named_without_a_model():
    result = plan(f"{START}\n{ERRAND}\nnow: cup iz in hall", ScriptedModel(), domain=None)
    assert result.questions == [
        'Line 4, "now: cup iz in hall", is no statement. Did you mean "now: {item, ...} is in {room}"?'
    ]


def test_a_count_is_not_renamed_with_the_block_of_that_number():
    model = ScriptedModel("total: 2 blocks\nnow: Box 1 is on Box 2", "goal: 2 is on 1")
    assert plan("Of 2 boxes, Box 1 is on Box 2. Put 2 on 1.", model, "blocks").steps[-1].args == ("Box 2", "Box 1")


def test_a_form_is_closed_where_the_sentence_has_no_cue_for_it():
    model = ScriptedModel("now: P, Q are on the table", "goal: from the table up: Q, P")
    assert len(plan("P and Q lie side by side. Pile them from the bottom: Q, then P.", model, "blocks").steps) == 2
    assert ["from the table up" in request.grammar for request in model.requests] == [False, True]


def test_a_second_choice_of_domain_is_read_if_the_first_raises_questions():
    model = ScriptedModel(
        Reply(text="project", confidence=0.6),
        "pegs take 5 min\npegs take 7 min",
        Reply(text="pegs take 5 min\npegs take 7 min"),
        Reply(text="jobshop", confidence=0.3),
        "pegs go on saw for 5 min\npegs go on lathe for 7 min",
    )
    result = llmp.translate("pegs: saw 5 min, lathe 7 min.", model=model)
    assert (result.status, result.domain) == ("valid", "jobshop")


def test_a_domain_whose_cues_are_absent_gives_way_to_one_whose_are_present():
    model = ScriptedModel("other")
    llmp.translate("Have the lorry take the crate to Leeds.", model=model)
    assert '"logistics"' in model.requests[0].grammar
    assert '"delivery"' not in model.requests[0].grammar


def test_a_lettered_thing_needs_no_noun_where_all_are_of_one_type():
    model = ScriptedModel("now: block P, block Q are on the table", "goal: block P is on Q")
    result = llmp.translate("Lying about are block P and block Q. Put block P on Q.", "blocks", model=model)
    assert "(on p q)" in result.problem_pddl


def test_an_unsure_refusal_gives_way_to_the_domain_whose_cues_are_present():
    model = ScriptedModel(Reply(text="other", confidence=0.2), "visits", "nothing", "nothing", "nothing")
    assert llmp.translate("Plan my sightseeing.", model=model).domain == "visits"
