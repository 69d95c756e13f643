"""Rules on the plan, in the shipped domains and in one with no wording."""

import itertools
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import llmp
from llmp.domain.library import open_domain
from llmp.solution import SolveOptions
from tests.execution.support import Search
from tests.scripted import ScriptedModel

FERRY = Path(__file__).parents[2] / "examples/ferry"
FLAT = """
hall connects to lab, yard. lab connects to study. yard connects to shed. shed connects to study
now: the robot is in hall
now: mug, plate are in hall
the robot can carry 2
goal: mug, plate are in study
"""


def plan(text, domain="delivery", **options):
    return llmp.plan(text, domain, model=ScriptedModel(), **options)


def rooms(result):
    return [step.args[2] for step in result.steps if step.action == "move"]


@pytest.mark.parametrize(
    "rule",
    [
        "never: the robot is in lab",
        "never: any robot is in the lab",
        "never: move robot to lab",
        "never: Move robot from hall to lab",
        "never: move(robot, anywhere, lab)",
        "never use: lab",
        "always: robot is in hall, yard, shed or study",
        "never: robot is in any room but hall, yard, shed or study",
        "at some point: robot is in yard",
        "at some point: move robot from hall to yard",
        "order: robot is in yard before robot is in study\nat most 1 time: robot is in hall",
        "never: robot is in lab while robot holds anything",
        "never: each robot is in lab unless mug is in study",
        "workshop is another name for lab\nnever: robot is in workshop",
    ],
)
def test_a_rule_sends_the_robot_the_long_way(rule):
    assert rooms(plan(FLAT + rule, backend=Search())) == ["yard", "shed", "study"]


@pytest.mark.parametrize(
    "rule",
    [
        "never: robot holds mug while robot holds plate",
        "never: any robot holds mug while the same robot holds plate",
        "at most 1 at once: each robot holds any item",
        "at most one at once: robot holds mug or plate",
    ],
)
def test_two_things_cannot_share_a_ride(rule):
    result = plan(FLAT + rule)
    assert (len(result.steps), result.optimal) == (10, True)


@pytest.mark.parametrize(("first", "second"), [("mug", "plate"), ("plate", "mug")])
def test_order(first, second):
    result = plan(f"{FLAT}order: {first} is in study before {second} is in study", backend=Search())
    assert [step.args[1] for step in result.steps if step.action == "drop"] == [first, second]


def test_a_shortened_action_stands_for_every_action_that_it_fits():
    text = "city P has a, b. now: the truck is at a. now: box is at a. goal: box is at b\n"
    assert plan(text + "never: load box onto any plane", "logistics").status == "solved"
    assert plan(text + "never: load box", "logistics").status == "unsolvable"
    assert plan(text + "at most 0 at once: each vehicle holds any package", "logistics").status == "unsolvable"


@pytest.mark.parametrize(("most", "count", "trips"), [(2, 5, 3), (10, 12, 2)])
def test_a_limit_on_a_load_is_counted(most, count, trips):
    text = f"city P has a, b. now: the truck is at a. now: {', '.join(f'p{n}' for n in range(1, count))} are at a\n"
    text += (
        f"now: the truck holds p0. goal: every package is at b\nat most {most} at once: each truck holds any package"
    )
    result = plan(text, "logistics", quality="optimal" if count < 6 else "fast")
    loads = itertools.accumulate(
        ({"load-truck": 1, "unload-truck": -1}.get(s.action, 0) for s in result.steps), initial=1
    )
    assert result.status == "solved"
    assert max(loads) <= most
    assert count > 5 or sum(step.args[-2] == "b" for step in result.steps if step.action == "drive-truck") == trips


def test_a_count_follows_a_thing_that_moves_within_or_out_of_what_is_counted():
    robots = "now: robot A is in x. now: robot B is in x. now: robot C is in y. goal: A, B are in y. goal: C is in x\n"
    assert len(plan(robots + "at most 2 at once: any robot is in each room", backend=Search()).steps) == 3
    crowd = robots + "x connects to y\nnever: robot C is in x unless A is in y\nat most 2 at once: any robot is in y"
    assert [step.args[0] for step in plan(crowd, backend=Search()).steps] == ["A", "C", "B"]
    assert plan(robots + "at most 2 at once: any robot is in any room", backend=Search()).status == "unsolvable"


def test_a_users_own_domain_has_rules_with_or_without_wording():
    text = "now: the ferry is at Oban. now: van, taxi are at Oban. goal: van, taxi are at Mull\n"
    result = plan(text + "order: taxi is aboard before van is aboard", FERRY, backend=Search())
    assert [step.args[0] for step in result.steps if step.action == "board"] == ["taxi", "van"]
    bare = "start: ferry-at(a). start: ferry-empty(). start: at(van, a). goal: at(van, b)\nnever: sail(a, b)\n"
    result = plan(bare + "objects of type port: c", FERRY / "domain.pddl", backend=Search())
    assert [step.args for step in result.steps if step.action == "sail"] == [("a", "c"), ("c", "b")]


def test_the_sentences_to_blame_are_named_and_no_others():
    rules = """
# Keep out of the lab.
never: robot is in lab
# The mug first.
order: mug is in study before plate is in study
# The shed is off limits.
never use: shed
"""
    result = plan(FLAT + rules, backend=Search())
    assert result.status == "unsolvable"
    assert '"Keep out of the lab."' in result.explanation
    assert '"The shed is off limits."' in result.explanation
    assert "mug first" not in result.explanation


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("never: robot is in labb", "Is it lab?"),
        ("never: robot is in mug", "type room"),
        ("never: robot sings", '"{robot} holds {item}"'),
        ("never: robot holds mug and plate", "both at once"),
        ("always: move robot to lab", "where a fact belongs"),
        ("at most 1 at once: robot holds mug", "nothing to count"),
        ("never: the same robot is in lab", "same as which"),
        ("never use: attic", "no other statement names"),
    ],
)
def test_an_unclear_rule_is_a_question_and_is_never_dropped(rule, words):
    result = plan(FLAT + rule)
    assert (result.status, result.steps) == ("needs_input", [])
    assert words in result.questions[0]


def test_the_printed_problem_holds_the_rules(tmp_path):
    text = (
        FLAT
        + "at some point: move robot to yard\nnever: move robot to lab\nat most 1 at once: each robot holds any item"
    )
    (problem := tmp_path / "problem.pddl").write_text(llmp.translate(text, "delivery").problem_pddl)
    assert len(llmp.solve("delivery", problem, backend=Search()).steps) == 13


def test_timetables_have_no_such_forms():
    assert not any(form.name.startswith("rule-") for form in open_domain("jobshop")[0].forms)


ROOMS = ("a", "b", "c", "d")
_room = st.sampled_from(ROOMS)


def _stretches(walk, room):
    return [key for key, _ in itertools.groupby(walk)].count(room)


RULES = st.one_of(
    st.builds(lambda r: (f"never: robot is in {r}", lambda w: r not in w), _room),
    st.builds(lambda r: (f"at some point: robot is in {r}", lambda w: r in w), _room),
    st.builds(
        lambda r, s: (f"never: move robot from {r} to {s}", lambda w: (r, s) not in itertools.pairwise(w)), _room, _room
    ),
    st.builds(
        lambda r, n: (f"at most {n} times: robot is in {r}", lambda w: _stretches(w, r) <= n), _room, st.integers(1, 2)
    ),
    st.builds(lambda r: (f"at some point: move robot to {r}", lambda w: r in w[1:]), _room),
    st.builds(lambda r: (f"at most 1 time: move robot to {r}", lambda w: w[1:].count(r) <= 1), _room),
    st.builds(
        lambda r, s: (f"order: robot is in {r} before robot is in {s}", lambda w: s not in w or r in w[: w.index(s)]),
        _room,
        _room,
    ),
)


@settings(max_examples=25)
@given(st.lists(RULES, min_size=1, max_size=3, unique_by=lambda rule: rule[0].split(": ")[1]), _room)
def test_rules_give_the_shortest_walk_that_brute_force_finds(rules, goal):
    doors = {"a": "bc", "b": "ad", "c": "a", "d": "b"}
    walks, layer = [], ["a"]
    for _ in range(11):
        walks += layer
        layer = [walk + room for walk in layer for room in doors[walk[-1]]]
    best = next((walk for walk in walks if walk[-1] == goal and all(keeps(walk) for _, keeps in rules)), None)
    text = f"a connects to b, c. b connects to d. now: the robot is in a. goal: the robot is in {goal}\n"
    posed = llmp.translate(text + "\n".join(rule for rule, _ in rules), "delivery")
    outcome = SolveOptions(backend=Search()).search(posed.scene)
    assert (len(outcome.steps) + 1 if outcome.status == "solved" else None) == (best and len(best))
