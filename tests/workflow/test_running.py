"""Thinking steps, replanning, resuming and the answer, on a scripted model."""

import json
import threading

import pytest

import llmp
from llmp.llm.protocol import Reply
from llmp.workflow.thinking import MOST_TURNS
from tests.execution.support import Search
from tests.scripted import ScriptedModel
from tests.workflow.support import MET, Shop, call, more, outline, step, turn

FOLLOW_UP = outline("ledger", call("order", number=None))


def critique(**faults):
    return json.dumps(dict.fromkeys(["completeness", "accuracy", "structure"]) | faults)


def test_a_one_step_request_costs_two_calls_even_with_reflection():
    run = Shop().run(outline("visits"), "There were 200 visits.", reflect=True)
    assert (run.status, run.answer) == ("done", "There were 200 visits.")
    assert {stage: cost["calls"] for stage, cost in run.usage.items()} == {"read": 1, "solve": 0, "answer": 1}
    assert llmp.runs(run.run_id).to_dict()["answer"] == run.answer


def test_independent_steps_run_side_by_side():
    tools, meeting = llmp.Tools(), threading.Barrier(2, timeout=20)
    for name in "ab":
        tools.action(name)(lambda: meeting.wait() is not None)
    plan = llmp.plan("Both", tools=tools, model=ScriptedModel(outline("a", "b"), "Done."), backend=Search())
    assert llmp.run(plan, tools, parallel=2, retries=0).status == "done"


def test_another_tool_gives_the_result_with_an_inserted_step_and_finished_work_is_kept():
    shop = Shop("sales")
    run = shop.run(outline("visits", "rate"), "The rate is 0.2.")
    assert run.status == "done" and sorted(shop.calls) == ["ledger", "rate", "sales", "sales_from_ledger", "visits"]
    assert "sales is down). sales_from_ledger gave the result instead." in run.answer


def test_a_tool_that_would_ignore_an_argument_does_not_stand_in():
    shop = Shop("sales")
    run = shop.run(outline(call("sales", town="Ayr")), request="Sales in Ayr?")
    assert (run.status, shop.calls) == ("failed", ["sales"]) and "There is no answer" in run.answer


def test_a_lost_result_is_named_the_rest_is_done_and_a_resume_fetches_only_that():
    shop = Shop("visits")
    run = shop.run(outline("rate", "ledger", "none"), "The ledger has 30 and 10.")
    assert run.status == "failed" and "rate: not available" in shop.model.requests[-1].messages[-1].text
    assert all(part in run.answer for part in ("Missing: rate.", "visits is down", "No tool for: the weather"))
    shop.broken.clear()
    run = shop.resume(run, "The rate is 0.2.")
    assert (run.status, run.answer) == ("done", "The rate is 0.2.\n\nNo tool for: the weather")
    assert (shop.calls.count("ledger"), shop.calls.count("sales"), run.usage["answer"]["calls"]) == (1, 1, 2)


def test_a_run_that_is_cut_off_while_it_writes_its_answer_calls_no_tool_again():
    def interrupt(request):
        raise KeyboardInterrupt

    shop = Shop()
    plan = shop.plan(outline("refund"))
    shop.model.complete = interrupt
    with pytest.raises(KeyboardInterrupt):
        llmp.run(plan, shop.tools)
    assert (shop.resume(llmp.runs()[0], "It is sent.").answer, shop.calls) == ("It is sent.", ["refund"])


def test_a_forbidden_or_banned_tool_is_not_called():
    shop = Shop()
    assert shop.run(outline("sales"), "40 sold.", forbid=["sales"]).status == "done"
    waiting = shop.run(outline("refund", "visits"), approve=False)
    with pytest.raises(llmp.InputError, match="start a new run"):
        shop.resume(waiting, goal="sales is made")
    run = shop.resume(waiting, "200 visits.", ban=[each.id for each in waiting.steps if "refund" in each.text])
    assert (run.status, shop.calls) == ("failed", ["ledger", "sales_from_ledger", "visits"]) and "Banned" in run.answer


def test_a_run_is_not_resumed_with_tools_that_no_longer_fit():
    shop = Shop()
    waiting = shop.run(outline("visits"), approve=False)
    shop.tools = llmp.Tools()
    shop.tools.action("other")(lambda: 1)
    with pytest.raises(llmp.InputError, match='needs the tool "visits"'):
        shop.resume(waiting)
    assert llmp.runs(waiting.run_id).status == "needs_input"


def test_an_interrupted_tool_that_is_not_idempotent_is_asked_about_even_within_a_thinking_step():
    def send():
        raise ConnectionResetError

    tools = llmp.Tools()
    tools.action(send)
    for replies in ([outline("send")], [outline(steps=[step(tools=["send"])]), turn(call("send"))]):
        run = llmp.run(llmp.plan("Send it", tools=tools, model=ScriptedModel(*replies), backend=Search()), tools)
        assert (run.status, run.steps[0].status, run.answer) == ("needs_input", "unknown", None)
        run = llmp.resume(run.run_id, tools, done=[1], model=ScriptedModel("It went."))
        assert run.status == "done" and "Lost: the output of step 1" in run.answer


def test_a_result_inserts_a_step_which_needs_approval_and_comes_from_the_tools_named_beforehand():
    shop, shown = Shop(), []
    replies = FOLLOW_UP, more(call("refund")), more(call("order", number=30))
    run = shop.run(*replies, "Order 30 cost 77.", approve=lambda run: shown.append(len(run.steps)) or True)
    assert (run.status, shop.calls, shown, run.assumptions) == ("done", ["ledger", "order"], [1, 2], [])


def test_a_follow_up_that_cannot_be_planned_fails_the_run_until_it_is_resumed():
    shop = Shop()
    run = shop.run(FOLLOW_UP, "?", "?", "30 and 10.")
    assert run.status == "failed" and "could not be planned" in run.issues[0].message
    assert shop.resume(run, more(call("order", number=10)), "It cost 77.").status == "done"


def test_a_follow_up_that_the_results_give_no_arguments_for_is_named():
    assert "were found: order" in Shop().run(FOLLOW_UP, more(call("order", number=None)), "30 and 10.").answer


def test_an_inserted_step_survives_a_stop():
    shop = Shop()
    run = shop.run(FOLLOW_UP, more(call("order", number=30)), approve=lambda run: run.revision == 1)
    assert shop.resume(run, "It cost 77.").answer == "It cost 77." and shop.calls == ["ledger", "order"]


def test_a_thinking_step_sees_only_its_own_goal_inputs_and_tools_on_its_own_model():
    shop = Shop()
    cheap = ScriptedModel(turn(call("order", number=30)), turn(call("refund")), turn("It cost 77."), MET)
    first = outline("visits", steps=[step(tools=["order"], depends_on=["ledger"])])
    run = shop.run(first, "200 visits, and the order cost 77.", step_model=cheap)
    assert run.status == "done" and sorted(shop.calls) == ["ledger", "order", "visits"]
    seen = " ".join(message.text for request in cheap.requests for message in request.messages)
    assert "[30, 10]" in seen and not any(word in seen for word in ("200", "shop", "visits"))
    assert "refund" not in json.dumps([request.schema for request in cheap.requests])
    thought = next(each for each in run.steps if each.action == "think")
    assert "it is named" in thought.done_when and thought.output["calls"][0]["output"]["price"] == 77


def test_a_thinking_step_is_sent_back_for_a_false_figure_or_an_unmet_condition():
    shop = Shop("sales")
    replies = turn(call("sales", town="Ayr")), turn(call("rate")), turn("It is 0.3."), turn("No idea."), '{"met":false}'
    run = shop.run(outline(steps=[step(tools=["sales", "rate"])]), *replies, turn("It is 0.2."), MET, "0.2")
    told = [request.messages[-1].text for request in shop.model.requests]
    assert run.status == "done" and "sales is down" in told[2] and '"0.3" is in no' in told[4] and "not meet" in told[6]


def test_a_thinking_step_hands_its_arguments_on_and_repeats_no_planned_call():
    shop, first = Shop(), outline(call("sales", town="Ayr"), steps=[step(tools=["rate"])])
    run = shop.run(first, turn(call("rate", town="Ayr")), turn("It is 0.3."), MET, "0.3", request="Rate in Ayr?")
    assert (run.answer, shop.calls) == ("0.3", ["sales", "visits", "rate"])


@pytest.mark.parametrize("calls", [[call("refund")] * 3, [call("order", number=n) for n in range(MOST_TURNS - 1)]])
def test_a_thinking_step_has_to_answer_when_it_goes_in_circles_or_its_turns_end(calls):
    shop = Shop()
    shop.run(outline(steps=[step(tools=["refund", "order"])]), *map(turn, calls), turn("Done."), MET, "Done.")
    may_call = ["refund" in json.dumps(request.schema) for request in shop.model.requests[1:-2]]
    assert may_call == [True] * len(calls) + [False]


def test_a_thinking_step_fails_at_its_limit_and_repeats_no_call():
    shop, replies = Shop(), [turn(call("refund"))] * 2 + [turn(f"It is {n}.") for n in range(MOST_TURNS - 2)]
    run = shop.run(outline("visits", steps=[step(tools=["refund"])]), *replies, "200.", retries=2)
    assert (run.status, shop.calls.count("refund")) == ("failed", 1)
    assert "Missing: cause." in run.answer and "it had called refund" in run.answer


@pytest.mark.parametrize(
    "replies", [("There were 20 visits.", "Yes, twenty."), (Reply(text="There were 200 vis", cut_off=True),), ("",)]
)
def test_an_answer_that_the_outputs_do_not_bear_out_gives_way_to_them(replies):
    run = Shop().run(outline("visits"), *replies, request="Were there twenty visits?")
    assert run.answer == "No checked answer could be written. These are the results:\n- visits: 200"
    assert [issue.code for issue in run.issues] == ["answer-rejected"]


def test_an_argument_vouches_for_a_figure_only_if_the_request_has_it():
    tools = llmp.Tools()
    tools.action("best")(lambda count=1: "Ayr")
    for request, is_kept in (("The top 3?", True), ("The top ones?", False)):
        model = ScriptedModel(outline(call("best", count=3)), "Top 3: Ayr.", "Top 3: Ayr.")
        run = llmp.run(llmp.plan(request, tools=tools, model=model, backend=Search()), tools)
        assert run.answer.startswith("Top 3") == is_kept


def test_a_name_that_the_model_left_out_of_its_call_is_pointed_out():
    request = "Tell me the sales in Ayr, as I asked."
    assert Shop().run(outline("sales"), "Ayr sold 40.", request=request).answer.endswith("in no call or result: Ayr.")
    assert Shop().run(outline(call("sales", town="Ayr")), "Ayr sold 15.", request=request).answer == "Ayr sold 15."


def test_an_output_that_was_too_long_to_show_is_said_to_be():
    tools = llmp.Tools()
    tools.action("rows")(lambda: list(range(10_000, 20_000)))
    model = ScriptedModel(outline("rows"), "There are 10,000 rows.")
    run = llmp.run(llmp.plan("Rows?", tools=tools, model=model, backend=Search()), tools)
    assert "saw only its beginning: rows" in run.answer and len(model.requests[-1].messages[-1].text) < 6000


@pytest.mark.parametrize(
    ("replies", "answer"),
    [
        ([critique()], "200 visits."),
        ([critique(structure="Terse."), "We had 200 visits."], "We had 200 visits."),
        ([critique(completeness="No sales."), "40 sold.", critique(completeness="No visits."), "200, 40."], "200, 40."),
        ([critique(accuracy="It is 300."), "300 visits.", "300 visits."], "200 visits."),
    ],
)
def test_reflection_takes_one_round_or_two_and_cannot_bring_in_a_figure(replies, answer):
    assert Shop().run(outline("visits", "sales"), "200 visits.", *replies, reflect=True).answer == answer
