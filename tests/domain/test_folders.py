"""Users' own domains."""

import pytest

import llmp
from tests.scripted import ScriptedModel

PDDL = """(define (domain lamps) (:requirements :typing :negative-preconditions) (:types lamp)
  (:predicates (lit ?lamp - lamp) (plugged-in ?lamp - lamp))
  (:action switch-on :parameters (?lamp - lamp) :precondition (plugged-in ?lamp) :effect (lit ?lamp))
  (:action switch-off :parameters (?lamp - lamp) :precondition (lit ?lamp) :effect (not (lit ?lamp))))"""
TOML = """format = 1
summary = "Switch lamps"
[forms.plugged]
say = "{lamp+} [is|are] plugged in"
init = "(plugged-in ?lamp)"
[forms.wanted]
say = "light {lamp+}"
goal = "(lit ?lamp)"
[actions]
switch-on = "Switch {lamp} on"
"""
TASK = "Desk lamp is plugged in\nlight Desk lamp"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mes lampes é"
    folder.mkdir()
    (folder / "domain.pddl").write_text(PDDL)
    (folder / "domain.toml").write_text(TOML)
    return folder


def steps(text, domain):
    return [step.text for step in llmp.plan(text, domain, model=ScriptedModel()).steps]


def test_a_bare_domain_has_forms_made_from_its_predicates(folder):
    text = "start: plugged-in(a)\nstart: lit(b)\ngoal: lit(a)\ngoal: not lit(b)"
    assert sorted(steps(text, folder / "domain.pddl")) == ["(switch-off b)", "(switch-on a)"]


@pytest.mark.parametrize(
    "saved",
    [TOML.encode(), TOML.replace("\n", "\r\n").encode("utf-16"), TOML.replace('= "', "= “").replace('"', "”").encode()],
    ids=["clean", "utf-16", "smart quotes"],
)
def test_simple_forms_need_no_rules(folder, saved):
    (folder / "domain.toml").write_bytes(saved)
    assert steps(TASK, folder) == ["Switch Desk lamp on"]


def test_a_folder_is_found_on_the_search_path(folder, monkeypatch):
    monkeypatch.setenv("LLMP_DOMAINS", str(folder.parent))
    assert steps(TASK, folder.name) == steps(TASK, None) == ["Switch Desk lamp on"]


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("domain.toml", TOML.replace("format = 1", "format = 2"), "needs a newer llmp"),
        ("domain.toml", TOML.replace('"Switch lamps"', "Switch"), "domain.toml:2: this is not valid TOML"),
        (
            "domain.toml",
            TOML.replace("light {lamp+}", "light {bulb}"),
            'domain.toml:7: forms.wanted.say: the type "bulb"',
        ),
        ("domain.toml", TOML.replace("(lit ?lamp)", "(shines ?lamp)"), 'no predicate "shines"'),
        ("domain.toml", TOML.replace("init =", "inti ="), "forms.plugged.inti"),
        ("rules.lp", "% fine\ninit(lit(L) :- is(L,lamp).", "rules.lp:2"),
        ("rules.lp", "é.", "rules.lp:1"),
        ("rules.lp", "init(glows(L)) :- is(L,lamp).", 'no predicate "glows"'),
        ("rules.lp", "#script (python)\n#end.", "#script is not allowed"),
        ("rules.lp", '\n#include "other.lp".', "rules.lp:2: #include is not allowed"),
        ("rules.lp", "n(0). n(N+1) :- n(N).", "limit of 5,000 facts"),
    ],
)
def test_a_fault_in_a_folder_names_its_place(folder, monkeypatch, file, text, words):
    monkeypatch.setattr("llmp.domain.rules.MAX_FACTS", 5000)
    (folder / file).write_text(text, encoding="utf-8")
    with pytest.raises(llmp.InputError) as raised:
        steps(TASK, folder)
    assert words in str(raised.value)
