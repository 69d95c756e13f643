import itertools
import json
import random
import time

import pytest

import llmp
from llmp.cli.main import main
from llmp.domain.building import with_whole_goal
from llmp.domain.library import open_domain
from llmp.pddl import model as m
from llmp.pddl.comparison.differences import compare
from llmp.pddl.logic import conjuncts
from llmp.pddl.reader import read_domain

TEXT = """(define (domain web) (:types hub - node) (:constants root - node)
  (:predicates (link ?a ?b - node) (up ?a - node)) (:functions (load ?a - node)))"""
WEB, _ = read_domain(TEXT)


def web(objects, facts, goals=(), names=None):
    def renamed(fact):
        return (fact[0], *((names or {}).get(term, term) for term in fact[1:]))

    return m.Problem(
        name="p",
        domain_name="web",
        objects={renamed(("", name))[1]: (kind,) for name, kind in objects.items()},
        facts=frozenset(map(renamed, facts)),
        goal=m.And(tuple(m.Atom(goal[0], goal[1:]) for goal in sorted(map(renamed, goals)))),
    )


def meaning(problem):
    return problem.objects, problem.facts, set(problem.goal.parts)


def test_the_verdict_is_that_of_trying_every_renaming():
    rng, outcomes = random.Random(3), []
    for _ in range(300):
        names = list("abcde")[: rng.randint(2, 5)]
        objects = {name: "hub" if rng.random() < 0.1 else "node" for name in names}
        rooted = rng.random() < 0.3

        def parts(names=names, rooted=rooted):
            # Permutations give every node the same degree, which colours alone cannot tell apart.
            links = [("link", a, b) for a, b in zip(names, rng.sample(names, len(names)), strict=True)]
            return [*links, *[("link", "root", rng.choice(names))] * rooted], [("up", rng.choice(names))] * rooted

        first, second = parts(), web(objects, *parts(), dict(zip(names, rng.sample(names, len(names)), strict=True)))
        renamings = (dict(zip(names, order, strict=True)) for order in itertools.permutations(names))
        same = any(meaning(web(objects, *first, each)) == meaning(second) for each in renamings)
        found = compare(WEB, web(objects, *first), second)
        assert found.same == same
        assert (meaning(web(objects, *first, found.renaming)) == meaning(second)) if same else found.extra
        outcomes.append(same)
    assert 50 < sum(outcomes) < 250


def torus(side, steps):
    cells = list(itertools.product(range(side), repeat=2))
    links = [("link", f"n{x}-{y}", f"n{(x + a) % side}-{(y + b) % side}") for x, y in cells for a, b in steps]
    return {f"n{x}-{y}": "node" for x, y in cells}, links


def test_graphs_that_look_alike_everywhere_are_told_apart():
    rook = torus(4, [step for n in (1, 2, 3) for step in ((0, n), (n, 0))])
    shrikhande = torus(4, [(0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)])
    assert compare(WEB, web(*rook), web(*shrikhande), explain=False).same is False
    assert compare(WEB, web(*rook), web(*shrikhande), seconds=0).same is None


@pytest.mark.parametrize(
    "shape",
    [
        torus(12, [(0, 1), (1, 0), (0, -1), (-1, 0)]),
        ({f"n{n}": "node" for n in range(3000)}, [("link", f"n{n}", f"n{n + 1}") for n in range(2999)]),
        ({f"n{n}": "node" for n in range(3000)}, [("link", f"n{n}", f"n{n ^ 1}") for n in range(3000)]),
    ],
    ids=["torus", "chain", "pairs"],
)
def test_large_and_symmetric_problems_are_quick(shape):
    names = dict(zip(shape[0], random.Random(1).sample(list(shape[0]), len(shape[0])), strict=True))
    started = time.process_time()
    assert compare(WEB, web(*shape), web(*shape, names=names)).same
    assert time.process_time() - started < 5


def problem(objects="a b", init="(link a b)", goal="(up a)", more=""):
    return f"(define (problem p) (:domain web) (:objects {objects} - node)\n(:init {init})\n(:goal {goal}) {more})"


@pytest.mark.parametrize(
    ("part", "ours", "same", "other"),
    [
        ("goal", "(or (up a) (not (up b)))", "(or (not (up y)) (up x))", "(or (up y) (not (up x)))"),
        ("goal", "(> (load a) 2)", "(< 2 (load x))", "(< (load x) 2)"),
        ("goal", "(up root)", "(and (up root) (up root))", "(up x)"),
        (
            "goal",
            "(forall (?p - node) (exists (?q - node) (link ?p ?q)))",
            "(forall (?q - node) (exists (?z - node) (link ?q ?z)))",
            "(forall (?p - node) (exists (?q - node) (link ?q ?p)))",
        ),
        ("init", "(= (load a) 1.5)", "(= (load x) 1.50)", "(= (load x) 2)"),
        ("init", "(at 3 (up b))", "(at 3.0 (up y))", "(at 3 (not (up y)))"),
        ("more", "(:constraints (sometime (up b)))", "(:constraints (and (sometime (up y))))", ""),
        ("more", "(:metric minimize (load b))", "(:metric minimize (load y))", "(:metric maximize (load y))"),
    ],
)
def test_every_part_of_a_problem_counts(part, ours, same, other):
    def written(names, text):
        parts = {"init": f"(link {names})", "goal": "(and)", "more": ""}
        return problem(names, **parts | {part: f"{parts['init']} {text}" if part == "init" else text})

    assert llmp.compare(TEXT, written("a b", ours), written("x y", same)).status == "valid"
    result = llmp.compare(TEXT, written("a b", ours), written("x y", other))
    assert result.status == "invalid"
    assert {issue.code for issue in result.issues} <= {"only-in-problem", "only-in-reference"}


def test_the_command_lists_what_differs_even_under_other_names(tmp_path, capsys):
    texts = TEXT, problem("a b c", "(link a b) (link b c) (up c)"), problem("z y x", "(link x y) (link y z)", "(up x)")
    for name, text in zip("dpr", texts, strict=True):
        (tmp_path / name).write_text(text)
    assert main(["compare", *(str(tmp_path / name) for name in "dpr"), "--json"]) == 3
    result = json.loads(capsys.readouterr().out)
    assert [(each["message"], each["line"]) for each in result["issues"]] == [
        ("the reference lacks the initial fact (up c)", 2)
    ]
    assert "a is x, b is y, c is z" in result["explanation"]
    assert main(["compare", *(str(tmp_path / name) for name in "dpp")]) == 0
    assert "cannot be compared" in llmp.compare(TEXT, problem(init="(down a)"), problem()).explanation


def block_states(blocks):
    for supports in itertools.product([*blocks, "table", "arm"], repeat=len(blocks)):
        under, taken = dict(zip(blocks, supports, strict=True)), [each for each in supports if each != "table"]
        grounded = {"table"}
        for _ in blocks:
            grounded |= {block for block in blocks if under[block] in grounded}
        if len(set(taken)) == len(taken) and all(b in grounded or under[b] == "arm" for b in blocks):
            facts = {{"table": ("on-table", b), "arm": ("holding", b)}.get(s, ("on", b, s)) for b, s in under.items()}
            facts |= {("clear", b) for b in blocks if b not in taken and under[b] != "arm"}
            yield facts | ({("arm-empty",)} if "arm" not in taken else set())


def test_a_goal_for_blocks_is_completed_with_just_what_holds_in_all_its_states():
    rng, folder, states = random.Random(2), open_domain("blocks")[0], list(block_states("abcd"))
    for _ in range(60):
        state = sorted(rng.choice(states))
        goal = set(rng.sample(state, rng.randint(1, len(state))))
        posed = web(dict.fromkeys("abcd", "block"), [], goal)
        whole = {(atom.predicate, *atom.terms) for atom in conjuncts(with_whole_goal(folder, posed).goal)}
        assert whole == set.intersection(*(each for each in states if goal <= each)), goal


def test_goals_that_follow_from_the_others_make_no_difference():
    text = """(define (problem p) (:domain blocks) (:objects a b - block)
      (:init (on-table a) (on-table b) (clear a) (clear b) (arm-empty)) (:goal (and (on a b) {})))"""
    assert llmp.compare("blocks", text.format(""), text.format("(clear a) (on-table b)")).ok
