"""From a request to a plan. Nothing may be called on the way."""

import datetime
import enum
from typing import Annotated

import pytest
from pydantic import BaseModel, Field

import llmp
from tests.scripted import ScriptedModel
from tests.workflow.support import Shop, call, outline, step


@pytest.mark.parametrize("takes_grammar", [True, False])
def test_the_planner_adds_and_orders_what_a_result_needs(takes_grammar):
    shop = Shop()
    plan = shop.plan(outline(call("rate", town="Ayr")), request="The rate in Ayr?", takes_grammar=takes_grammar)
    texts = [each.text for each in plan.steps]
    assert set(texts[:2]) == {'Call sales(town="Ayr")', 'Call visits(town="Ayr")'}
    assert texts[2:] == ['Call rate(town="Ayr")']
    assert (plan.assumptions, plan.usage["read"]["calls"], shop.calls) == ([], 1, [])


def test_the_first_tool_for_a_result_is_preferred_though_another_takes_fewer_steps():
    tools = llmp.Tools()
    tools.action("rows")(lambda: [1])
    tools.action("total")(lambda rows: 1)

    @tools.action
    def guess() -> Annotated[int, "total"]: ...

    plan = llmp.plan("The total?", tools=tools, model=ScriptedModel(outline("total")))
    assert ([each.text for each in plan.steps], plan.optimal) == (["Call rows", "Call total"], True)


@pytest.mark.parametrize(
    ("faulty", "code", "words"),
    [
        (outline(steps=[step(depends_on=["sails"])]), "missing-input", "sales"),
        (outline(steps=[step("a", depends_on=["b"]), step("b", depends_on=["a"])]), "cycle", "a needs b; b needs a"),
        (outline(steps=[step("a"), step("a")]), "duplicate-step", '"a"'),
    ],
)
def test_a_faulty_outline_goes_back_once(faulty, code, words):
    shop = Shop()
    assert shop.plan(faulty, outline("visits")).status == "solved"
    assert words in shop.model.requests[1].messages[-1].text
    run = shop.run(faulty, faulty)
    assert (run.status, run.issues[0].code, run.run_id, shop.calls) == ("invalid", code, None, [])


@pytest.mark.parametrize("takes_grammar", [True, False])
@pytest.mark.parametrize(
    "faulty", [outline("wipe"), outline(steps=[step(tools=["wipe"])]), outline(call("order", number="x"))]
)
def test_an_unknown_tool_or_an_ill_typed_argument_never_gets_into_a_plan(faulty, takes_grammar):
    with pytest.raises(llmp.UnavailableError, match="no usable answer"):
        Shop().plan(faulty, faulty, takes_grammar=takes_grammar)


def test_a_step_may_have_its_tools_name():
    plan = Shop().plan(outline(steps=[step("sales", ["sales"], ["sales"]), step("why", depends_on=["sales"])]))
    assert [each.args[1] for each in plan.steps] == ["sales", "sales_step", "why"]


def test_what_the_request_does_not_say_is_a_question_or_an_assumption():
    assert Shop().plan(outline(call("order", number=None))).questions == ["What is the number for order?"]
    assert Shop().plan(outline(call("order", number=12)), request="Show order twelve").assumptions == []
    assert Shop().plan(outline(call("order", number=12))).status == "needs_input"
    assert "order(number=12)" in Shop().plan(outline(call("order", number=12)), takes_grammar=False).assumptions[0]
    assert "Ayr" in Shop().plan(outline(call("sales", town="Ayr"))).assumptions[0]
    assert Shop().plan(outline("none")).status == "out_of_scope"


def test_tools_that_misfit_are_refused_before_the_model_is_asked():
    def refusal(**functions):
        tools = llmp.Tools()
        for name, function in functions.items():
            tools.action(name)(function)
        with pytest.raises(llmp.InputError) as raised:
            llmp.plan("Do it", tools=tools, model=ScriptedModel())
        return str(raised.value)

    def from_table(rws: list[dict]): ...

    assert 'needs "rws", which no tool gives' in refusal(rows=lambda: 1, total=lambda rws: 1)
    assert "rows" in refusal(rows=lambda: 1, total=from_table)
    assert "a needs b; b needs a" in refusal(a=lambda b: 1, b=lambda a: 1, c=lambda: 1)
    assert "generator" in refusal(a=lambda: (yield))
    assert "at least one tool" in refusal()
    with pytest.raises(llmp.InputError, match="only in the domain"):
        llmp.plan("Do it", "blocks", tools=Shop().tools, model=ScriptedModel())


def test_arguments_and_inputs_arrive_as_their_annotations_say():
    class Size(enum.Enum):
        S, L = "small", "large"

    class Box(BaseModel):
        day: datetime.date

    tools, got = llmp.Tools(), []

    @tools.action
    async def box(day: datetime.date, schema: Annotated[int, Field(gt=0)] = 1, size: Size = Size.S):
        got.append((schema, size))
        return Box(day=day)

    @tools.action
    def is_late(box: Box, idempotency_key):
        got.append((box.day, bool(idempotency_key)))
        return False

    model = ScriptedModel(outline(call("is_late", day="2026-01-02", schema=3, size="large")), "It is not late.")
    run = llmp.run(llmp.plan("Is the box of January 2, 2026 late?", tools=tools, model=model), tools)
    assert (run.status, run.steps[1].output) == ("done", False)
    assert got == [(3, Size.L), (datetime.date(2026, 1, 2), True)]


@pytest.mark.parametrize(
    ("statements", "words"),
    [
        ("tool write gives report. goal: report is made", "--tools FILE"),
        ("tools: a. tool b gives x. tool a gives y. goal: x is made", "Is b a tool"),
        ("tools: a. tool a gives x. tool a needs y. goal: x is made", "Which tool gives y"),
        ("tools: f, g. tool f gives x. tool g gives y. tool f needs y. tool g needs x. goal: x is made", "cycle"),
    ],
)
def test_without_functions_the_tools_have_to_be_stated(statements, words):
    result = llmp.plan(statements, "workflow", model=ScriptedModel())
    assert result.status == "needs_input" and words in " ".join(result.questions)
