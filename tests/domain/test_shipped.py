"""The shipped domains, from statements and with no model."""

import itertools
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import llmp
from benchmarks.task_sets import everyday
from llmp.domain.building import build
from llmp.domain.folder import load_folder
from llmp.domain.library import named_domains, open_domain
from tests.scripted import ScriptedModel

PROBLEMS = Path(__file__).parents[2] / "problems"
CLASSICAL = ("blocks", "delivery", "logistics")


def plan(text, domain=None):
    return llmp.plan(text, domain, model=ScriptedModel())


@pytest.mark.parametrize("name", named_domains())
def test_every_worked_example_is_a_whole_task(name):
    folder, issues = open_domain(name)
    assert not issues
    assert folder.examples
    assert not load_folder(folder.path, folder.pddl)[1]
    for example in folder.examples:
        assert build(folder, [each for passage in example for each in passage.statements]).questions == ()


@pytest.mark.parametrize(
    "task", [task for name in CLASSICAL for task in sorted(PROBLEMS.glob(f"{name}/*.statements"))], ids=lambda t: t.stem
)
def test_example_tasks_give_their_reference_problem_and_a_best_plan(task):
    result = plan(task.read_text(encoding="utf-8"))
    assert (result.status, result.domain, result.optimal) == ("solved", task.parent.name, True)
    assert result.problem_pddl == task.with_suffix(".pddl").read_text(encoding="utf-8")
    assert llmp.check(task.parent.name, task.with_suffix(".pddl")).ok


def test_the_forms_can_say_the_everyday_tasks(data):
    tasks = [task for task in everyday(data, as_statements=True) if task.domain in CLASSICAL]
    assert [task.judge(plan(task.text, task.domain)) for task in tasks] == ["right"] * 18


@pytest.mark.parametrize(
    ("domain", "text", "words"),
    [
        ("blocks", "now: a is on b. now: a is on c. goal: b is on c", "Where is a at the start: on b or on c"),
        ("blocks", "now: a is on b. now: c is on b. goal: b is on c", "Only one thing fits on b"),
        ("blocks", "now: a is on b. now: b is on a. goal: a is on the table", "loop"),
        ("blocks", "now: a is on the table. goal: a is on z", "Where is z at the start"),
        ("blocks", "total: 3 blocks. now: a is on b. goal: b is on a", "3 blocks"),
        ("blocks", "now: a is on b", "What is the goal"),
        (
            "logistics",
            "city c has y, f; city d has z, g; now: plane j is at f; now: box is at f; goal: box is at g",
            "Which place is the airport of d",
        ),
        ("delivery", "now: the robot is in hall. now: mug is in hall. goal: mug is delivered", "Where should mug go"),
        ("delivery", "now: the robot is in hall. now: mug is in hall. goal: hall is in mug", "as both"),
        ("delivery", "now: robot A is in x. now: robot B is in x. goal: the robot is in y", "A or B"),
        ("delivery", "now: the robot is in x. now: the robot holds a, b. goal: a is in y", "How many can it carry"),
        (
            "logistics",
            "city P has x. city Q has y. now: the truck is at x. now: box is at z. goal: box is at x",
            "Which city is z in",
        ),
    ],
)
def test_a_missing_or_contradictory_fact_is_a_question(domain, text, words):
    result = plan(text, domain)
    assert (result.status, result.steps, result.problem_pddl) == ("needs_input", [], None)
    assert words in " ".join(result.questions)


def test_a_correction_replaces_only_what_it_settles():
    text = "now: the robot is in x. now: a, b are in x. goal: a, b are in y. correction: goal: b is in z"
    drops = {step.args[1:3] for step in plan(text, "delivery").steps if step.action == "drop"}
    assert drops == {("a", "y"), ("b", "z")}


def test_capacity_is_respected_and_used():
    text = "now: the robot is in x. now: a, b, c are in x. goal: every item is in y. the robot can carry "
    assert [len(plan(text + limit, "delivery").steps) for limit in ("1", "two", "everything")] == [11, 9, 7]


def test_an_impossible_goal_cites_the_sentences():
    text = "now: the robot is in x. x connects to y. z connects to w. now: mug is in x. goal: mug is in z"
    result = plan(text, "delivery")
    assert result.status == "unsolvable"
    assert "door" in result.explanation
    assert '"goal: mug is in z"' in result.explanation


def test_names_stay_the_users_own_and_distinct():
    rooms = ['"a) (b"', "厨房", "书房", "Zoë", "Zoe", "301", '"and"', "move", '"x\\y %z"']
    doors = [f"{room} connects to {other}" for room, other in itertools.pairwise(rooms)]
    result = plan("\n".join([f"now: the robot is in {rooms[0]}", *doors, f"goal: the robot is in {rooms[-1]}"]))
    assert [step.args[2] for step in result.steps] == [room.strip('"') for room in rooms[1:]]
    assert result.problem_pddl.isascii()


@settings(max_examples=8)
@given(st.permutations("abcde"), st.permutations("abcde"), st.integers(1, 4))
def test_a_blocks_plan_builds_the_tower_when_played_on_lists(start, goal, cut):
    piles = [start[:cut], start[cut:]]
    lines = [f"now: from the table up: {', '.join(pile)}" for pile in piles]
    result = plan("\n".join([*lines, f"goal: from the top down to the table: {', '.join(goal)}"]), "blocks")
    for step in result.steps:
        if step.action in ("pickup", "unstack"):
            next(pile for pile in piles if pile[-1:] == [step.args[0]]).pop()
        elif step.action == "stack":
            next(pile for pile in piles if pile[-1:] == [step.args[1]]).append(step.args[0])
        else:
            piles.append([step.args[0]])
    assert goal[::-1] in piles


def test_check_raises_the_folders_objections_to_a_pddl_problem(tmp_path):
    problem = tmp_path / "problem.pddl"
    problem.write_text((PROBLEMS / "blocks/swap.pddl").read_text().replace("(clear tin)", ""))
    result = llmp.check("blocks", problem)
    assert result.status == "invalid"
    assert "Nothing is on tin, but (clear tin) is missing." in [issue.message for issue in result.issues]


def test_a_name_that_is_a_type_has_that_type():
    text = "now: Lyon truck is at dock. now: toy truck is at dock. goal: toy truck is at shop"
    assert [step.action for step in plan(text, "logistics").steps] == ["load-truck", "drive-truck", "unload-truck"]


def test_a_block_is_uncovered_only_once_the_one_on_it_is_set_down():
    task = "now: from the table up: Oak, Elm\ngoal: Oak is clear"
    assert len(plan(task, "blocks").steps) == 2
    assert len(plan(f"{task}\ngoal: the arm holds Elm", "blocks").steps) == 1
