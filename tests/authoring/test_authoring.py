"""`llmp domains new` and `llmp check FOLDER`."""

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import llmp
from llmp.cli.main import main
from llmp.domain.authoring.scaffold import new_folder
from llmp.domain.building import build
from llmp.domain.library import open_domain
from llmp.domain.toml_lines import key_starts

ROOT = Path(__file__).parents[2]
FERRY = (ROOT / "examples/ferry/domain.pddl").read_text()
TOML = """format = 1
summary = "Cars cross by ferry"
examples = ['''
# The van and the empty ferry are at Oban.
now: van is at Oban
now: the ferry is at Oban
goal: van is at Mull
''']
[forms.car]
say = "now: {car+} is at {port}"
init = "(at ?car ?port)"
[forms.ferry]
say = "now: the ferry is at {port}"
[forms.wanted]
say = "goal: {car+} is at {port}"
goal = "(at ?car ?port)"
[actions]
sail = "Sail to {to}"
"""
RULES = """% The ferry starts empty.
init(ferry_at(P)) :- ferry(P).
init(ferry_empty).
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mon bac é"
    folder.mkdir()
    for name, text in (("domain.pddl", FERRY), ("domain.toml", TOML), ("rules.lp", RULES)):
        (folder / name).write_text(text)
    return folder


def faults(folder):
    return [(Path(each.file).name, each.line, each.message) for each in llmp.check(folder).issues]


def test_a_new_folder_checks_and_plans_and_is_never_overwritten(tmp_path, capsys):
    source, folder = tmp_path / "bac é.pddl", tmp_path / "my ferry"
    source.write_bytes(FERRY.replace("\n", "\r\n").encode("utf-16"))
    command = ["domains", "new", str(folder), "--from", str(source), "--json"]
    assert main(command) == 0
    assert faults(folder) == []
    task = "now: van is at Oban. now: Oban is ferry at. now: ferry empty. goal: van is at Mull"
    assert [step.text for step in llmp.plan(task, folder).steps][1] == "Sail from Oban to Mull"
    assert main(command) == 2
    assert "exists already" in json.loads(capsys.readouterr().out.splitlines()[-1])["issues"][0]["message"]


def test_faulty_pddl_writes_nothing(tmp_path):
    (tmp_path / "d.pddl").write_text(FERRY.replace("(ferry-at ?to)", "(ferry-to ?to)"))
    assert main(["domains", "new", str(tmp_path / "new"), "--from", str(tmp_path / "d.pddl")]) == 3
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("body", "task", "step"),
    [
        (
            "(:predicates (lamp ?x) (lit ?x))(:action light :parameters (?x) :precondition (lamp ?x) :effect (lit ?x))",
            "goal: a is lit",
            "Light a",
        ),
        (
            "(:requirements :typing :action-costs) (:types count) (:predicates (lit ?c - count) (is-lit ?c - count))"
            "(:functions (total-cost) (price ?c - count)) (:action light :parameters (?c - count)"
            ":effect (and (lit ?c) (is-lit ?c) (increase (total-cost) (price ?c))))",
            "now: price of n1 = 3. goal: n1 is lit",
            "Light n1",
        ),
    ],
    ids=["types spelled as facts", "a type called count, and a cost"],
)
def test_awkward_domains_get_working_folders(tmp_path, body, task, step):
    (tmp_path / "domain.pddl").write_text(f"(define (domain d) {body})")
    new_folder(tmp_path, tmp_path / "domain.pddl")
    assert faults(tmp_path) == []
    assert [each.text for each in llmp.plan(task, tmp_path).steps] == [step]


def test_competition_domains_get_folders_that_load(data, tmp_path):
    for source in sorted(data.glob("ipc/*/domain.pddl"))[::6]:
        new_folder(tmp_path / source.parent.name, source)
        made, _ = open_domain(tmp_path / source.parent.name)
        assert all(build(made, [s for passage in each for s in passage.statements]).scene for each in made.examples)


def test_every_fault_is_reported_at_once_with_its_line(folder):
    toml = TOML.replace('init = "(at ?car ?port)"', 'init = "(at ?port ?car)"').replace("{to}", "{port}")
    (folder / "domain.toml").write_text(toml.replace("goal: van is", "goal: van stays") + 'sale = "Sell"\n')
    (folder / "rules.lp").write_text(RULES + "init(on(C)) :- is(C,car).\ninit(at(C)) :- is(C,van).\n")
    expected = [
        ("domain.toml", 7, "fits no form"),
        ("domain.toml", 11, '"?port" has type port, but "at" needs car'),
        ("domain.toml", 18, "{port} is no parameter"),
        ("domain.toml", 19, "no such action"),
        ("rules.lp", 4, 'no predicate "on"'),
        ("rules.lp", 5, '"at" takes 2 arguments, not 1'),
        ("rules.lp", 5, 'no type "van"'),
    ]
    found = faults(folder)
    assert [each[:2] for each in found] == [each[:2] for each in expected]
    assert all(words in message for (*_, words), (*_, message) in zip(expected, found, strict=True))


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "words"),
    [
        ("domain.toml", '"Cars cross by ferry"', "Cars", 2, "not valid TOML"),
        ("domain.toml", "init =", "inti =", 11, "did you mean 'init'"),
        ("domain.toml", "init =", 'speaker = "car"\ninit =', 11, "above the first [table]"),
        ("domain.toml", "format = 1", 'format = 1\npddl = "gone.pddl"', 2, "there is no file"),
        ("domain.toml", "format = 1", 'format = 1\nkinds = { van = "cra" }', 2, 'no type "cra"'),
        ("domain.toml", "goal: {car+}", "now: {car+}", 15, "fixed words of forms.car"),
        ("domain.toml", "forms.wanted", "forms.next_one.x", 14, "key"),
        ("domain.toml", "forms.wanted", "forms.label", 14, "a meaning of its own"),
        ("domain.toml", 'init = "(at ?car ?port)"', "", 9, "would be ignored"),
        ("domain.toml", "now: the ferry is at Oban\n", "", 3, "example 1: it has no plan"),
        ("domain.toml", "goal: van is at Mull\n", "", 3, "it leaves a question: What is the goal?"),
        ("rules.lp", "ferry(P).", "ferry(P).\na(. \nb(.", 4, "syntax error"),
        ("rules.lp", "ferry(P).", "ferry(Q).", 2, "'P' is unsafe"),
        ("rules.lp", "ferry(P).", "fery(P).", 2, "did you mean 'ferry'"),
        ("rules.lp", "ferry_at", "ferry-at", 2, "write _ for -"),
        ("rules.lp", "init(ferry_empty).", '#include "other.lp".', 3, "#include is not allowed"),
        ("rules.lp", "init(ferry_empty).", "é.", 3, "error"),
    ],
)
def test_a_fault_has_its_file_and_line(folder, file, old, new, line, words):
    (folder / file).write_text((folder / file).read_text().replace(old, new), encoding="utf-8")
    assert any(each[:2] == (file, line) and words in each[2] for each in faults(folder)), faults(folder)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace('= "', "= “").replace('"', "”").replace("'", "’").encode("utf-8-sig"),
    ],
    ids=["utf-16 and crlf", "smart quotes"],
)
def test_lines_are_right_however_the_file_is_saved(folder, save):
    (folder / "domain.toml").write_bytes(save(TOML.replace("{to}", "{port}")))
    assert [each[:2] for each in faults(folder)] == [("domain.toml", 18)]


KEYS = st.sampled_from(["a", "b-c", "d e", "1"])
VALUES = st.recursive(
    st.text("a=#[]{},'\"\\\n", max_size=5) | st.integers(0, 9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=30)
@given(st.dictionaries(KEYS, st.dictionaries(KEYS, VALUES, max_size=3), max_size=3))
def test_every_key_of_any_toml_is_placed(data):
    def write(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f'"{key}" = {write(each)}' for key, each in value.items()) + "}"
        return (
            "[ # ]\n" + "".join(f"{write(x)},\n" for x in value) + "]" if isinstance(value, list) else json.dumps(value)
        )

    def keys(value, above=()):
        pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        return [found for key, each in pairs for found in [(*above, key), *keys(each, (*above, key))]]

    text = "".join(f'["{t}"]\n' + "".join(f"'{k}' = {write(v)}\n" for k, v in its.items()) for t, its in data.items())
    assert tomllib.loads(text) == data
    starts = key_starts(text)
    assert sorted(starts, key=starts.get) == keys(data)
