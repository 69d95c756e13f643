"""Saved results, and the commands that take them."""

import json
import os
import pty
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import llmp
from llmp.cli.main import main
from llmp.conversation.saving import dumps, loads
from llmp.reading.claims import Finding
from tests.conversation.support import FLAT, QUICK, asked, planned, revised, texts

ROOT = Path(__file__).parents[2]
FIRST_FORMAT = Path(__file__).with_name("format1.json")
FERRY = "now: the ferry is at Oban. now: van is at Oban. goal: van is at Mull"


def public(result):
    return {key: value for key, value in result.to_dict().items() if key not in ("usage", "changes", "suggestions")}


def again(result):
    return loads(dumps(result), "saved")


@pytest.mark.parametrize(
    "task",
    [sorted(folder.glob("*.statements"))[0] for folder in sorted(ROOT.glob("problems/*/"))],
    ids=lambda t: t.parent.name,
)
def test_a_result_comes_back_the_same_in_every_domain(task):
    result = planned(task.read_text(encoding="utf-8"), task.parent.name, quality="fast")
    assert public(again(result)) == public(result)


@pytest.mark.parametrize("news", ["goal: cup is in lab", "done: steps 1 to 3\nthe way between hall and lab is blocked"])
def test_so_does_a_revision(news):
    result = revised(planned(FLAT), news, **QUICK)
    assert public(again(result)) == public(result)
    assert (again(result).progress, bool(again(result).baseline)) == (result.progress, bool(result.baseline))


def test_a_provisional_reading_stays_so_until_it_is_accepted():
    sure, doubt = planned(FLAT), "Can this be left out?"
    doubtful = replace(sure, understood=replace(sure.understood, findings=(Finding(0, doubt),))).held_back([doubt])
    questioned = again(revised(again(doubtful), "goal: cup is in lab", **QUICK))
    for result in (
        again(doubtful),
        revised(again(doubtful), "never use: shed", **QUICK),
        revised(questioned, "now: cup is in lab", **QUICK),
        asked(again(doubtful), "why step 1", **QUICK),
    ):
        assert (result.status, result.provisional, result.questions) == ("needs_input", True, [doubt])
    accepted = revised(again(doubtful), "never use: shed", accept=True, **QUICK)
    assert revised(again(accepted), "never use: yard", **QUICK).status == "solved"


def test_the_file_holds_what_other_files_gave_and_is_private(tmp_path):
    (plan := tmp_path / "map.txt").write_text("hall connects to lab. lab connects to study\n")
    saved = tmp_path / "saved.json"
    saved.write_text("from before")
    task = "now: the robot is in hall. goal: the robot is in study"
    assert main(["plan", task, "--domain", "delivery", "--with", str(plan), "--save", str(saved)]) == 0
    plan.unlink()
    assert len(llmp.load(saved).steps) == 2
    assert saved.stat().st_mode & 0o777 == 0o600
    assert [each.name for each in tmp_path.iterdir()] == ["saved.json"]


def test_the_file_changes_only_if_save_names_it(tmp_path, capsys):
    llmp.save(planned(FLAT), saved := str(tmp_path / "saved.json"))
    before = Path(saved).read_bytes()
    assert main(["revise", saved, "never use: lab", "--json"]) == 0
    assert [each["kind"] for each in json.loads(capsys.readouterr().out)["changes"]].count("added") == 3
    assert main(["ask", saved, "why: step 1"]) == 4
    assert main(["revise", saved, "never use: lab", "--csv", saved]) == 2
    assert Path(saved).read_bytes() == before
    assert main(["revise", saved, "never use: lab", "--save", saved]) == 0
    assert len(llmp.load(saved).steps) == 7


def test_a_domain_that_moved_can_be_named_and_bare_pddl_is_kept(tmp_path):
    folder = shutil.copytree(ROOT / "examples/ferry", tmp_path / "ferry")
    llmp.save(planned(FERRY, folder, **QUICK), saved := tmp_path / "saved.json")
    bare = dumps(planned("start: ferry-at(a). goal: ferry-at(b)", folder / "domain.pddl", **QUICK))
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(llmp.InputError, match="--domain"):
        llmp.load(saved)
    assert len(llmp.load(saved, moved).steps) == 3
    assert texts(loads(bare, "bare")) == ["(sail a b)"]


def test_a_file_of_the_first_format_opens():
    result = llmp.load(FIRST_FORMAT)
    assert (len(result.steps), result.progress.started) == (7, (0, 1))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format": 1', '"format": 2', "needs a newer llmp"),
        ('"llmp": "result"', '"llmp": 1', "not a result"),
        ('"optimal": true', '"optimal": []', "damaged at result.optimal"),
        ('"result": {', '"result": ', "damaged"),
        ('"action": "drop"', '"action": "pick"', "not valid"),
        ('"action": "pick"', '"action": "fly"', "not valid"),
        ('"the robot can carry 2"\n', '"it rains"\n', "no statement"),
        ('"spent": "2"', '"spent": "two"', "has changed"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(old, new, words):
    text = FIRST_FORMAT.read_text()
    assert old in text
    with pytest.raises(llmp.InputError, match=words):
        loads(text.replace(old, new), "saved")


def test_the_conversation_goes_on_at_a_terminal(tmp_path):
    outer, inner = pty.openpty()
    saved = tmp_path / "saved.json"
    command = [sys.executable, "-m", "llmp", "plan", FLAT, "--domain", "delivery", "--save", saved]
    with subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner) as process:
        os.write(outer, b"why not: robot is in yard\nkeep\ngoal: cup is in lab\n\nwhy step 99\n\n")
        assert process.wait(60) == 0
    os.close(inner)
    shown = os.read(outer, 100_000).decode()
    os.close(outer)
    assert "That can be done" in shown
    assert "The earlier plan stands." in shown
    assert len(llmp.load(saved).steps) == 7
