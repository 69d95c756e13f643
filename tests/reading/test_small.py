"""Control flow of the route for small models. The model is scripted, so nothing here says how well one reads."""

import pytest

import llmp
from llmp.llm.profile import ModelProfile
from llmp.llm.protocol import Reply
from tests.reading.support import ERRAND, MUG, START, aside, notes, read, statements
from tests.scripted import ScriptedModel


def test_a_covered_text_is_solved_outright_and_the_prompt_only_grows():
    result, model = read(f"{MUG} Fewest steps, please.", START, ERRAND)
    assert (result.status, result.unread) == ("valid", [])
    first, second = model.requests
    assert second.messages[:-1] == first.messages[:-1]
    assert second.messages[-1].text.startswith(first.messages[-1].text)
    assert '"mug"' in second.grammar and '"mug"' not in first.grammar
    claim = result.understood.parts[1].claims[0]
    assert result.understood.words(claim.spans[0]) == "Bring the mug from the kitchen to the study."


@pytest.mark.parametrize(
    "more",
    [
        "The robot has it.",
        "Be done in ten minutes.",
        "Mind the X9 too.",
        "Not that one.",
        "Take both.",
        "Ne passe pas par le couloir.",
    ],
)
def test_a_sentence_that_gave_no_statement_makes_the_plan_provisional(more):
    result, _ = read(f"{MUG} {more}", START, ERRAND, "nothing")
    assert (result.status, result.provisional) == ("needs_input", True)
    assert [(each.text, each.reason) for each in result.unread] == [(more, "unknown")]
    accepted, _ = read(f"{MUG} {more}", START, ERRAND, "nothing", accept=True)
    assert (accepted.status, accepted.unread) == ("valid", result.unread)


@pytest.mark.parametrize(("words", "marked"), [("is stuck in", "stuck"), ("is not in", "not"), ("was in", "was")])
def test_one_word_that_nothing_explains_is_marked(words, marked):
    result, _ = read(MUG.replace("is in", words), START, ERRAND)
    assert (result.provisional, [each.text for each in result.unread]) == (True, [marked])


def test_a_long_sentence_is_read_clause_by_clause():
    text = "The Oak crate is on Elm, Elm lies on Ash, Ash stands on the table, and Fir sits on Oak. Put Ash on Fir."
    lines = ["now: Oak is on Elm", "now: Elm is on Ash", "now: Ash is on the table", "now: Fir is on Oak"]
    result, model = read(text, *lines, "goal: Ash is on Fir", domain="blocks")
    assert (result.status, list(result.reading[0].statements)) == ("valid", lines)
    assert model.requests[1].messages[-1].text.endswith("# Elm lies on Ash.\n")


@pytest.mark.parametrize(
    "more",
    [
        "It must never enter the hall twice.",
        "Nobody must ever hear a sound.",
        "Sorry, forget all that about the mug.",
        "Somebody ran off with the mug this morning.",
        "Somebody ran off with it this morning.",
    ],
)
def test_unread_words_that_may_change_the_plan_are_a_question_that_accepting_does_not_settle(more):
    result, _ = read(f"{MUG} {more}", START, ERRAND, "nothing", accept=True)
    assert (result.status, result.provisional) == ("needs_input", False)
    assert result.questions == [f'Can the plan do without "{more}"?']
    assert read(f"{MUG} {more}", START, ERRAND, "nothing", answers=["yes"])[0].status == "valid"


def test_an_unread_sentence_about_other_things_leaves_the_plan_provisional():
    result, _ = read(f"{MUG} The weather has been rotten since Easter.", START, ERRAND, "nothing")
    assert result.provisional


def test_a_line_with_its_names_the_wrong_way_round_is_turned():
    result, _ = read(
        "Oak is on top of Elm. Put Elm on Oak.", "now: Elm is on Oak", "goal: Elm is on Oak", domain="blocks"
    )
    assert statements(result)[0] == "now: Oak is on Elm"


def test_one_reading_serves_clauses_of_one_shape_until_a_heading():
    pile = " ".join(f"c{n + 1} is on c{n}." for n in range(1, 40))
    result, _ = read(f"{pile} Wanted: \nc39 is on c40.", "now: c2 is on c1", "goal: c39 is on c40", domain="blocks")
    assert "(on c40 c39)" in result.problem_pddl
    assert "(:goal (and (on c39 c40)))" in result.problem_pddl


def test_an_empty_reading_is_not_shown_to_the_model_again():
    _, model = read(f"What rotten weather. {MUG}", "nothing", START, ERRAND)
    assert "weather" not in model.requests[-1].messages[-1].text


def test_a_name_that_only_holds_another_is_another_name():
    text = "The robot is in the hall. The mug is in the bedroom. Bring it to the guest bedroom."
    result, _ = read(text, START, "now: mug is in bedroom", "goal: mug is in guest bedroom")
    assert result.status == "valid" and "(item-at mug guest-bedroom)" in result.problem_pddl
    assert read(text, START, "now: mug is in bedroom", "goal: mug is in bedroom")[0].status == "needs_input"


def test_a_short_name_is_taken_for_a_longer_one_only_once_confirmed():
    text = "The robot is in the hall. The mug is in the guest bedroom. Bring it to the bedroom."
    result, _ = read(text, START, "now: mug is in guest bedroom", "goal: mug is in bedroom")
    assert result.questions == ['Does "Bring it to the bedroom." mean "goal: mug is in guest bedroom"?']


def test_a_contradiction_is_not_mended_by_dropping_a_fact():
    text = "The robot is in the hall. The mug is in the den. The mug sits in the attic. Take it to the hall."
    result, _ = read(text, START, "now: mug is in den", "now: mug is in attic", "goal: mug is in hall")
    assert (result.provisional, result.questions) == (False, ["Where is mug at the start: in attic or in den?"])


def test_a_statement_made_of_small_talk_gives_way_to_the_rules():
    talk = "That mug survived three wars in Spain."
    result, _ = read(f"{MUG} {talk}", START, ERRAND, "now: mug is in Spain")
    assert (result.questions, result.reading[2].statements) == ([f'Can the plan do without "{talk}"?'], ())


def test_a_cut_off_reply_is_never_a_reading():
    result, _ = read("The robot is in the hall. Zap the mug quietly.", START, Reply(text=ERRAND, cut_off=True))
    assert (result.status, result.reading[1].statements) == ("needs_input", ())


def test_an_answer_is_read_beside_its_question_and_the_task_is_not_read_again():
    task = f"{START}\nnow: mug is in den\nnow: mug is in attic\ngoal: mug is in hall"
    result, model = read(task, "now: mug is in kitchen", ask=lambda question: "in the kitchen")
    assert model.requests[0].messages[-1].text.endswith("in attic or in den? in the kitchen\n")
    assert "(item-at mug kitchen)" in result.problem_pddl and "(item-at mug den)" not in result.problem_pddl


def test_a_run_of_hours_is_shown_short_and_read_whole():
    text = "Ann is busy 9-10, 11-12, 1-2. It lasts half an hour."
    result, model = read(text, "Ann is busy 9-10", "the meeting lasts 30 minutes", domain="meeting")
    assert statements(result) == ["Ann is busy 9-10, 11-12, 1-2", "the meeting lasts half an hour"]
    assert "11-12" not in model.requests[0].messages[-1].text


def test_a_form_is_closed_where_the_clause_has_no_word_of_its_examples():
    text = "P and Q are on the table. Build a pile from the bottom up: Q, P."
    _, model = read(text, "now: P, Q are on the table", "goal: from the table up: Q, P", domain="blocks")
    assert ["from the table up" in request.grammar for request in model.requests] == [False, True]


def test_among_statements_the_model_reads_only_the_prose():
    result, model = read(f"{START}\nnow: mug is in kitchen\nTake the mug to the study.", "goal: mug is in study")
    assert (result.status, len(model.requests)) == ("valid", 1)


def test_a_slip_in_a_statement_is_named_without_a_model():
    result, _ = read(f"{START}\n{ERRAND}\nnow: cup iz in hall", domain=None)
    assert result.questions == [
        'Line 4, "now: cup iz in hall", is no statement. Did you mean "now: {item, ...} is in {room}"?'
    ]


def test_a_small_model_with_no_grammar_reads_json_and_its_asides_are_not_believed():
    model = ScriptedModel(notes(START, ERRAND, aside("Never use the hall.")), takes_grammar=False)
    model.profile = ModelProfile(strong=False)
    result = llmp.translate(f"{MUG} Never use the hall.", "delivery", model=model)
    assert (result.provisional, [each.reason for each in result.unread]) == (True, ["unknown"])


def test_a_users_own_examples_teach_words(tmp_path):
    (tmp_path / "domain.pddl").write_text(
        "(define (domain lamps) (:types lamp) (:predicates (lit ?x - lamp))"
        " (:action on :parameters (?x - lamp) :effect (lit ?x)))"
    )
    (tmp_path / "domain.toml").write_text(
        'format = 1\nsummary = "Lamps"\n[forms.lit]\nsay = "goal: {lamp} is lit"\ngoal = "(lit ?lamp)"\ncues = ["x"]\n'
    )
    assert read("Ignite L1.", "goal: L1 is lit", domain=tmp_path)[0].provisional
    (tmp_path / "examples.txt").write_text("# [Light|Ignite] L7.\ngoal: L7 is lit\n")
    assert read("Ignite L1.", "goal: L1 is lit", domain=tmp_path)[0].status == "valid"
    (tmp_path / "examples.txt").write_text("# Light L7.\nL7 shines\n")
    with pytest.raises(llmp.InputError, match=r"examples\.txt:2"):
        read("Ignite L1.", domain=tmp_path)


def test_the_domain_is_picked_or_none_fits():
    assert read(MUG, "delivery", START, ERRAND, domain=None)[0].domain == "delivery"
    assert read("Write a poem.", "other", domain=None)[0].status == "out_of_scope"


@pytest.mark.parametrize(("tasks", "is_doubted"), [("priming", True), ("priming, gloss", False)])
def test_a_name_in_front_may_go_with_both_of_two_tasks(tasks, is_doubted):
    text = "Ben does the priming (20 min) and the gloss (25 min)."
    lines = f"{tasks} needs Ben\npriming takes 20 min\ngloss takes 25 min"
    result, _ = read(text, lines, "nothing", "nothing", domain="project")
    assert (f'Can the plan do without "Ben" for "gloss", in "{text}"?' in result.questions) == is_doubted
