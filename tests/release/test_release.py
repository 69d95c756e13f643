"""What version 0.1.0 stored, as it wrote it. `runs.json` is how it showed its own runs."""

import json
import shutil
from pathlib import Path

import pytest

import llmp
from llmp.cli.main import main

HERE = Path(__file__).parent
PROBLEMS = HERE.parents[1] / "problems"
SHOWN = json.loads((HERE / "runs.json").read_text(encoding="utf-8"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LLMP_HOME", str(shutil.copytree(HERE / "home", tmp_path / "home")))


def as_before(now, before):
    """Without the fields that came later."""
    if isinstance(before, dict):
        return {key: as_before(now[key], value) for key, value in before.items()}
    if isinstance(before, list) and len(now) == len(before):
        return [as_before(*pair) for pair in zip(now, before, strict=True)]
    return now


@pytest.mark.parametrize("name", SHOWN)
def test_a_run_opens_whole_and_goes_on(name, home, tmp_path):
    before = SHOWN[name]
    assert as_before(json.loads(json.dumps(llmp.runs(before["run_id"]).to_dict())), before) == before
    assert main(["runs", before["run_id"], "--html", str(tmp_path / "run.html")]) == 0
    if before["status"] != "done":
        run = llmp.resume(before["run_id"])
        assert run.status == "done"
        assert [(step.text, step.start) for step in run.steps] == [(s["text"], s.get("start")) for s in before["steps"]]


def test_lessons_open(home, capsys):
    assert main(["lessons", "delivery", "--json"]) == 0
    (lesson,) = json.loads(capsys.readouterr().out)["lessons"]
    assert (lesson["sentence"], lesson["statements"]) == (
        "The robot idles in the porch.",
        ["now: the robot is in porch"],
    )


@pytest.mark.parametrize("name", ["delivery", "ferry", "project"])
def test_a_domain_folder_checks(name):
    assert llmp.check(HERE / "domains" / name).issues == []


def test_domain_folders_plan_as_they_did():
    text = (PROBLEMS / "delivery" / "mug.statements").read_text(encoding="utf-8")
    assert llmp.plan(text, HERE / "domains" / "delivery").cost == 4
    text = "a takes 2 hours\nb takes 1 hour\nAnn does a\nb comes after a\nAnn is busy 9-10am\nwork starts at 9am"
    timetable = llmp.plan(text, HERE / "domains" / "project")
    assert [(step.start, step.end) for step in timetable.steps] == [(600, 720), (720, 780)]
