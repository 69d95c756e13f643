"""Kinds of fault that users have reported against other planning tools, each run through the command line."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/expected.json"))
EXIT_CODES = {"ok": 0, "invalid": 3, "unsolvable": 4}


def test_every_case_is_present():
    assert len(CASES) == 12


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    expected = json.loads((case / "expected.json").read_text())
    command = expected["command"]
    extra = {"solve": ["--optimal"], "validate": [case / "plan.txt"], "check": []}[command]
    arguments = [command, case / "domain.pddl", case / "problem.pddl", *extra, "--json"]
    finished = subprocess.run([sys.executable, "-m", "llmp", *arguments], capture_output=True, text=True, cwd=tmp_path)
    result = json.loads(finished.stdout)
    assert finished.returncode == EXIT_CODES[expected["outcome"]], result
    if "plan_length" in expected:
        assert (len(result["steps"]), result["optimal"]) == (expected["plan_length"], True)
    said = " ".join([result["explanation"] or "", *(issue["message"] for issue in result["issues"])])
    assert [word for word in expected["must_mention"] if word not in said] == []
    assert list(tmp_path.iterdir()) == []
