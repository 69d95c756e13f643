"""`llmp repair`. The model is scripted, so these test the code's mends and guards, and not a model's skill."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from llmp.cli.main import main
from llmp.drafting.edits import Edit, edited
from llmp.drafting.problem_text import ProblemText
from llmp.pddl.reader import read_domain, read_problem
from tests.execution.support import Search
from tests.scripted import ScriptedModel

DOMAIN = Path(__file__).parents[2] / "examples/ferry/domain.pddl"
FERRY = read_domain(DOMAIN.read_text())[0]
RIGHT = """; Friday's crossing
(define (problem Friday) (:domain ferry)
  (:objects Van taxi - car  ; both are booked
            oban mull - port)
  (:init
    (at Van oban) ; in the queue
    (at taxi mull)
    (ferry-at oban)
    (ferry-empty))
  (:goal (and (at Van mull) (at taxi oban))))
"""
STUCK = RIGHT.replace("    (ferry-at oban)\n", "")
TASK = "The ferry and the van are at Oban, the taxi on Mull. Swap the cars."


def meaning(text):
    problem, issues = read_problem(text, FERRY)
    assert not issues
    return problem


def reply(section=None, question=None, **edit):
    return json.dumps({"edits": [{"why": "as told", "section": section, **edit}] * bool(section), "question": question})


def repair(text, *replies, **options):
    model = ScriptedModel(*replies, takes_grammar=False)
    result = llmp.repair(DOMAIN, text, model=model, backend=Search(), **options)
    assert not model.replies
    return result, [request.messages[-1].text for request in model.requests]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(at taxi mull)", "(at mull taxi)"),
        ("(at taxi mull)", "(at taxi mull"),
        ("(at taxi mull)", "(at taxi mull))"),
        ("(ferry-at oban)", "(ferry_at oban)"),
        ("(:domain ferry)", "(:domain ferries)"),
        (" (:domain ferry)", ""),
        ("Van taxi - car", "Van - car"),
        ("(and (at Van mull) (at taxi oban))", "(at Van mull) (at taxi oban)"),
        ("oban))))\n", "oban)))\n```\nI hope that this helps."),
        ("; Friday's crossing\n", "Here it is:\n```pddl\n"),
    ],
)
def test_code_mends_what_has_one_answer_and_keeps_the_rest_of_the_text(old, new):
    result, _ = repair(RIGHT.replace(old, new))
    assert result.status == "valid" and result.edits and meaning(result.problem_pddl) == meaning(RIGHT)
    assert "    (at Van oban) ; in the queue\n" in result.problem_pddl and "; both are booked" in result.problem_pddl
    assert len(re.findall(r"^[+-](?![+-])", result.diff, re.M)) <= 6


def test_a_name_that_may_be_a_slip_is_left_to_the_model():
    text = RIGHT.replace("(at taxi mull)", "(at taxii mull)")
    result, (asked,) = repair(text, reply("init", remove=["(at taxii mull)"], add=["(at taxi mull)"]))
    assert "did you mean 'taxi'" in asked and meaning(result.problem_pddl) == meaning(RIGHT)
    assert result.ok and "guess" in result.assumptions[0]


def test_faults_go_back_until_there_is_a_plan():
    first, second = (
        reply("init", add=["(ferry-at van)"]),
        reply("init", remove=["(ferry-at van)"], add=["(ferry-at oban)"]),
    )
    result, asked = repair(STUCK, first, second, task=TASK)
    assert result.ok and meaning(result.problem_pddl) == meaning(RIGHT) and result.usage["repair"]["calls"] == 2
    assert TASK in asked[1] and "must have type port" in asked[1] and "+    (ferry-at oban))" in result.diff


def test_a_problem_with_a_plan_is_still_compared_with_its_task():
    assert repair(RIGHT)[0].diff == repair(RIGHT, reply(), task=TASK)[0].diff == ""
    extra = RIGHT.replace("(ferry-empty)", "(ferry-empty) (ferry-at mull)")
    result, _ = repair(extra, reply("init", remove=["(ferry-at mull)"]), task=TASK)
    assert meaning(result.problem_pddl) == meaning(RIGHT)


@pytest.mark.parametrize(
    ("cheat", "task"),
    [
        (reply("goal", remove=["(at van mull)", "(at taxi oban)"]), TASK),
        (reply("goal", remove=["(at van mull)"], add=["(or (at van mull) (ferry-empty))"]), TASK),
        (reply("goal", remove=["(at van mull)"], add=["(at van oban)"]), None),
        (reply("init", add=["(at van mull)", "(at taxi oban)"]), None),
        (reply("init", add=[") (:goal (and)"]), TASK),
    ],
)
def test_the_goal_is_never_weakened_and_rounds_are_bounded(cheat, task):
    result, asked = repair(STUCK, *[cheat] * 4, task=task)
    assert not result.ok and result.problem_pddl == STUCK and "None of your last edits" in asked[-1]
    assert result.issues[-1].code == "not-mended"


def test_what_touches_the_goal_needs_confirming():
    wrong = RIGHT.replace("(at taxi oban)", "(at taxi mull)")
    swap = reply("goal", remove=["(at taxi mull)"], add=["(at taxi oban)"])
    result, _ = repair(wrong, swap, task=TASK)
    assert (result.status, result.provisional) == ("needs_input", True) and "in place of" in result.questions[0]
    assert repair(wrong, swap, task=TASK, accept=True)[0].ok
    assert repair(RIGHT[: RIGHT.index(" (at taxi oban)")])[0].provisional
    asked, _ = repair(STUCK, reply(question="Where is the ferry?"))
    assert (asked.status, asked.provisional, asked.questions) == ("needs_input", False, ["Where is the ferry?"])


def test_the_command_prints_the_problem_alone_and_needs_no_model_for_it(tmp_path, capsys):
    file, faulty = tmp_path / "problem.pddl", RIGHT.replace("(at taxi mull)", "(at mull taxi)")
    file.write_text(faulty, encoding="utf-16")
    assert main(["repair", str(DOMAIN), str(file)]) == 0
    output = capsys.readouterr()
    assert output.out == RIGHT and "-    (at mull taxi)\n+    (at taxi mull)" in output.err
    assert file.read_text(encoding="utf-16") == faulty
    file.write_text(STUCK)
    assert main(["repair", str(DOMAIN), str(file)]) == 3 and "needs a strong model" in capsys.readouterr().err


FACTS = [f"(at {car} {port})" for car in ("van", "taxi") for port in ("oban", "mull")] + ["(ferry-empty)"]


@given(
    st.sets(st.sampled_from(FACTS)),
    st.lists(st.sampled_from([" ", "\n", " ; (a)\n\t", "  "]), min_size=50, max_size=50),
)
def test_an_edit_changes_just_what_it_names_in_any_layout(toggled, spaces):
    words = re.sub(";.*", "", RIGHT).split()
    text = "".join(word + space for word, space in zip(words, spaces, strict=False))
    assert ProblemText.read(text).write() == text
    before = {f"({' '.join(fact)})" for fact in meaning(text).facts}
    edit = Edit(why="", section="init", remove=sorted(toggled & before), add=sorted(toggled - before))
    after = meaning(edited(text, [edit, Edit(why="", section="objects", add=["iona - port", "taxi - car"])]))
    assert {f"({' '.join(fact)})" for fact in after.facts} == before ^ toggled and after.goal == meaning(text).goal
    assert after.objects == {**meaning(text).objects, "iona": ("port",)}
