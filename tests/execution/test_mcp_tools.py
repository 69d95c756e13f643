"""Runs through the tools of a real MCP server."""

import json
import sys
from pathlib import Path

import pytest

import llmp
from llmp.cli.main import main
from tests.execution.support import Search, planned, triangle
from tests.scripted import ScriptedModel
from tests.workflow.support import call, outline

SERVER = str(Path(__file__).with_name("robot_server.py"))
ACTIONS = {"move": "drive", "pick": "pick", "drop": "drop"}


@pytest.fixture
def world(tmp_path):
    (tmp_path / "world.json").write_text('{"effects": [], "faults": []}')
    return tmp_path / "world.json"


def test_a_refusal_is_retried_and_an_error_is_put_to_the_user(world):
    world.write_text(json.dumps({"effects": [], "faults": ["refuses", None, "raises"]}))
    with llmp.Tools() as tools:
        tools.mcp(sys.executable, [SERVER, world], actions=ACTIONS)
        run = llmp.run(planned(triangle().statements()), tools, backend=Search())
        assert [(step.status, step.attempts) for step in run.steps[:2]] == [("done", 2), ("unknown", 1)]
        assert llmp.resume(run.run_id, tools, done=[2]).ok
    effects = [["drive", "kitchen"], ["pick", "mug"], ["drive", "study"], ["drop", "mug", f"{run.run_id}-4"]]
    assert json.loads(world.read_text())["effects"] == effects


def test_a_json_file_binds_a_server_that_is_started_again_when_it_dies(world, capfd):
    world.write_text(json.dumps({"effects": [], "faults": ["dies"]}))
    entry = {"command": sys.executable, "args": [SERVER, "world.json"], "actions": ACTIONS, "sensor": "look"}
    file = world.with_name("servers.json")
    file.write_text(json.dumps({"mcpServers": {"robot": entry | {"sees_all": ["robot-at"]}}}))
    task = ["now: the robot is in hall. goal: the robot is in study", "--domain", "delivery"]
    assert main(["run", *task, "--tools", str(file), "--yes", "--json"]) == 0
    (step,) = json.loads(capfd.readouterr().out)["steps"]
    assert (step["evidence"], json.loads(world.read_text())["effects"]) == ("observed", [["drive", "study"]])
    file.write_text(json.dumps({"mcpServers": {"robot": entry | {"senser": "look"}}}))
    assert main(["run", *task, "--tools", str(file)]) == 2 and "senser" in capfd.readouterr().err


def test_a_workflow_takes_its_arguments_from_the_schema_and_misfits_are_refused(world, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    with llmp.Tools() as tools:
        tools.mcp(sys.executable, [SERVER, world], actions={"trips": "trips", "move": "crossed"})
        model = ScriptedModel(outline(call("trips", least=7, unit="km")), "It went 12.")
        run = llmp.run(llmp.plan("Trips of 7 km?", tools=tools, model=model, backend=Search()), tools)
        assert run.ok and run.steps[0].output == {"distance": 12, "has_key": False}
        assert 'trips(least: int, unit?: "m"|"km" = "m"): How far' in str(model.requests[0].messages)
        with pytest.raises(llmp.InputError, match=r"takes \(to, source, target\)"):
            llmp.run(planned(triangle().statements()), tools)


@pytest.mark.parametrize("command", [["no-such-program"], [sys.executable, "-c", "pass"]])
def test_a_server_that_does_not_start(command):
    with pytest.raises(llmp.InputError, match="did not start"):
        llmp.Tools().mcp(command[0], command[1:])
