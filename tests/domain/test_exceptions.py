"""Exceptions to what is said of every job or task."""

import pytest

import llmp

SHOP = """\
shelf goes on saw for 10 minutes
stool goes on saw for 20 minutes
every job but stool goes on sander for 5 minutes
"""
HOUSE = """\
cook takes 30 minutes
bake takes 20 minutes
laundry takes 90 minutes
sweep takes 10 minutes
sweep comes after all but laundry
"""


def steps(statements: str, domain: str) -> dict[str, llmp.Step]:
    result = llmp.plan(statements, domain)
    assert result.status == "solved", result.questions
    return {" on ".join(step.args[:2]) if domain == "jobshop" else step.args[0]: step for step in result.steps}


def test_an_excepted_job_skips_the_machine() -> None:
    plan = steps(SHOP, "jobshop")
    assert set(plan) == {"shelf on saw", "shelf on sander", "stool on saw"}
    assert plan["shelf on sander"].start >= plan["shelf on saw"].end


def test_an_excepted_job_may_have_its_own_time() -> None:
    step = steps(SHOP + "stool goes on sander for 8 minutes", "jobshop")["stool on sander"]
    assert step.end - step.start == 8


def test_an_excepted_job_does_not_copy_the_step() -> None:
    plan = steps(SHOP.replace("stool goes on saw for 20 minutes", "stool is the same as shelf"), "jobshop")
    assert set(plan) == {"shelf on saw", "shelf on sander", "stool on saw"}


def test_a_last_task_does_not_wait_for_the_exception() -> None:
    plan = steps(HOUSE, "project")
    assert max(plan["cook"].end, plan["bake"].end) <= plan["sweep"].start < plan["laundry"].end


@pytest.mark.parametrize(
    "order",
    [
        "mop comes after sweep",
        "in order: sweep, mop",
        "mop starts at least 5 minutes after sweep",
        "mop comes after all the others",
        "mop comes after all but bake",
    ],
)
def test_another_late_task_makes_no_circle(order: str) -> None:
    plan = steps(f"{HOUSE}mop takes 5 minutes\n{order}", "project")
    assert plan["cook"].end <= min(plan["sweep"].start, plan["mop"].start)


def test_a_whole_batch_can_be_excepted() -> None:
    batch = HOUSE.replace("laundry takes 90 minutes", "laundry are separate tasks of 80, 90 minutes")
    assert steps(batch, "project")["sweep"].start == 30


def test_a_task_can_need_none_of_what_every_task_needs() -> None:
    plan = steps(HOUSE + "every task needs 1 of helper\nlaundry needs 0 of helper", "project")
    assert max(step.end for step in plan.values()) == 90
