"""What planners are given, and what llmp says of one that is broken."""

import json
from dataclasses import replace

import pytest

from llmp.cli.main import main
from llmp.solving import catalogue
from llmp.solving.workspace import Finished, Workspace

SECRETS = ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_CUSTOM_HEADERS", "HF_TOKEN", "SOME_GATEWAY_KEY")


def test_backends_says_whether_each_planner_runs(monkeypatch, capsys):
    pytest.importorskip("up_symk")
    entries = [entry for entry in catalogue.ENTRIES if entry.name in ("fast-downward", "symk")]
    monkeypatch.setattr(catalogue, "ENTRIES", [*entries, replace(entries[0], name="absent", package="absent")])
    monkeypatch.setattr("llmp.solving.planners.downward._WEIGHTED", "no_such_search()")
    assert main(["backends", "--json"]) == 0
    listed = {each["name"]: each for each in json.loads(capsys.readouterr().out)["backends"]}
    assert [listed[name]["runs"] for name in ("cpsat", "symk", "fast-downward", "absent")] == [True, True, False, False]
    assert "refused" in listed["fast-downward"]["fault"]


def test_no_key_reaches_a_planner(monkeypatch):
    for name in SECRETS:
        monkeypatch.setenv(name, "made-up-secret")
    workspace = Workspace(10)
    try:
        assert workspace.run(["sh", "-c", "env | grep -c -e made-up-secret -e ^PATH="], None, None, "").output == "1\n"
    finally:
        workspace.close()


@pytest.mark.parametrize(
    "trace",
    [
        'Traceback (most recent call last):\n  File "x.py", line 1, in f\n    g()\n    ^^^\nValueError: no',
        "ValueError: no\n\tat a.b.C.run(C.java:12)\n\tat a.b.D.main(D.java:3)\n\t... 2 more",
    ],
)
def test_a_stack_trace_is_cut_to_its_error(trace):
    assert Finished(1, trace).last_words == "exit code 1: ValueError: no"
