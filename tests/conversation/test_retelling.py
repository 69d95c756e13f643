"""What is said of a plan besides its steps."""

from dataclasses import replace

import pytest

from llmp.report.retelling import explained, says_more
from tests.conversation.support import FLAT, QUICK, planned
from tests.scripted import ScriptedModel

CHINESE = "now: the robot is in 大厅. now: 杯子 is in 厨房. goal: 杯子 is in 书房", "delivery", "把杯子从厨房拿到书房。"
GERMAN = (
    "now: the robot is in Flur. now: Tasse is in Küche. goal: Tasse is in Büro",
    "delivery",
    "Bring die Tasse ins Büro.",
)
BLOCKS = "now: 红 is on 蓝. now: 蓝, 绿 are on the table. goal: 红 is on 绿", "blocks", "把红放到绿上。"
FREIGHT = (
    "city 城 has 仓库, 商店. now: truck 卡车 is at 仓库. now: 箱子 is at 仓库. goal: 箱子 is at 商店",
    "logistics",
    "送货。",
)
TOLD = "1. Geh vom Flur in die Küche, nimm die Tasse, geh ins Büro und stell sie ab."


def retold(task, *replies):
    statements, domain, request = task
    read_by_model = replace(planned(statements, domain, **QUICK), usage={"read": {"calls": 1}})
    return explained(read_by_model, request, ScriptedModel(*replies), lambda line: None)


def test_a_short_plan_in_english_is_not_told_twice():
    result = retold((FLAT, "delivery", "Take the mug and the plate to the study."))
    assert not says_more(result)
    assert "explain" not in result.usage


def test_a_long_plan_is_summed_up_with_no_model():
    result = planned(FLAT.replace("carry 2", "carry 1") + "order: plate is in study before mug is in study", **QUICK)
    assert says_more(result)
    assert result.explanation == "After steps 1-4: plate is in study.\nAfter steps 5-10: mug is in study."


@pytest.mark.parametrize(
    ("task", "replies"),
    [
        (CHINESE, ["1. 机器人从大厅移动到厨房，拿起杯子，再从厨房走到书房，把杯子放下。"]),
        (CHINESE, ["1. 先去厨房取杯子，然后带到书房放好。"]),
        (BLOCKS, ["1. 把红从蓝上拿下来，再把红放到绿上。"]),
        (FREIGHT, ["1. 在仓库把箱子装上卡车，从仓库开到商店，在商店把箱子从卡车卸下。"]),
        (GERMAN, [TOLD, "1. Go from the Flur to the Küche, take the Tasse, go to the Büro and put it down."]),
    ],
)
def test_a_faithful_retelling_is_kept(task, replies):
    result = retold(task, *replies)
    assert (result.explanation, result.issues) == (replies[0][3:], [])


@pytest.mark.parametrize(
    ("task", "replies", "fault"),
    [
        (CHINESE, ["1. 去厨房拿起杯子。"], "leaves out"),
        (CHINESE, ["1. 去书房拿起杯子，再去厨房放下。"], "around"),
        (CHINESE, ["1. 去厨房放下杯子，再去书房拿起杯子。"], "in its turn"),
        (CHINESE, ["1. 去厨房拿起杯子，走到书房，不要放下杯子。"], "deny"),
        (CHINESE, ["1. 走到大厅再去厨房，拿起杯子，走到书房放下。"], "direction wrong at 大厅"),
        (CHINESE, ["1. 去厨房拿起杯子，走到书房放下。\n2. 跳舞。"], "one line for each phase"),
        (BLOCKS, ["1. 把红从蓝上拿下来，再把红放到绿下面。"], "deny"),
        (BLOCKS, ["1. 把红从蓝上拿下来，再把红从绿上拿下来。"], "in its turn"),
        (FREIGHT, ["1. 在仓库把箱子从卡车卸下，开到商店，把箱子装上卡车。"], "in its turn"),
        (GERMAN, [TOLD, "1. Go to the Küche, put down the Tasse, go to the Büro and pick it up."], "in its turn"),
    ],
)
def test_an_unfaithful_one_is_set_aside(task, replies, fault):
    result = retold(task, *replies)
    assert fault in result.issues[0].message
    assert not says_more(result)
