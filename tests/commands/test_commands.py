"""The command contract: JSON, exit codes and messages."""

import io
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from llmp.cli.main import main

PROBLEMS = Path(__file__).parents[2] / "problems"
TASK = "now: the robot is in hall\nnow: mug is in Zoë's office\ngoal: mug is in study\n"
FIELDS = {"status", "steps", "cost", "makespan", "optimal", "backend", "problem_pddl", "reading", "assumptions"}
FIELDS |= {"questions", "issues", "explanation", "usage", "run_id"}


@pytest.fixture
def llmp(capsys):
    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        output = capsys.readouterr()
        return code, json.loads(output.out) if "--json" in arguments else output.out

    return run


def test_plan_gives_the_contracts_object(llmp):
    code, result = llmp("plan", TASK, "--json")
    assert (code, result["status"], result["cost"], result["optimal"]) == (0, "solved", 4, True)
    assert result.keys() >= FIELDS
    assert result["steps"][0]["args"] == ["robot", "hall", "Zoë's office"]


def test_translate_solve_and_validate_feed_each_other(llmp, tmp_path):
    problem, plan = tmp_path / "problem.pddl", tmp_path / "plan.txt"
    problem.write_text(llmp("translate", TASK)[1])
    plan.write_text(llmp("solve", "delivery", problem)[1])
    assert llmp("validate", "delivery", problem, plan) == (0, "The plan is valid: 4 steps.\n")

    plan.write_text("".join(plan.read_text().splitlines(keepends=True)[1:]))
    code, result = llmp("validate", "delivery", problem, plan, "--json")
    assert (code, result["status"], result["issues"][0]["step"]) == (3, "invalid", 1)


@pytest.mark.parametrize(
    "saved",
    [TASK.encode("utf-8-sig"), TASK.replace("\n", "\r\n").encode("utf-16"), TASK.replace("'", "’").encode("cp1252")],
    ids=["bom", "utf-16", "windows"],
)
def test_a_task_reads_the_same_however_it_was_saved(llmp, tmp_path, monkeypatch, saved):
    (tmp_path / "task.txt").write_bytes(saved)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(saved)))
    assert llmp("translate", tmp_path / "task.txt") == llmp("translate", "-") == llmp("translate", TASK)


def test_bad_input_gets_one_message_and_exit_2(llmp, tmp_path):
    (tmp_path / "photo.txt").write_bytes(b"\x89PNG\0\0\xff")
    for arguments, words in [
        (["plan", "  "], "empty"),
        (["plan", tmp_path / "absent.txt"], "no such file"),
        (["plan", tmp_path / "photo.txt"], "binary"),
        (["plan", TASK, "--domain", "delivry"], 'Did you mean "delivery"?'),
        (["plan", "word " * 30_000], "limit is 100,000"),
        (["plan", TASK, "--timeout", "soon"], "--timeout"),
        (["plan", TASK, "--backend", "nobody"], "nobody"),
        (["solve", "blocks"], "PROBLEM"),
    ]:
        code, result = llmp(*arguments, "--json")
        assert (code, result["status"], len(result["issues"])) == (2, "error", 1)
        assert words in result["issues"][0]["message"]


def test_a_question_exits_6_and_an_impossible_goal_4(llmp):
    assert llmp("plan", TASK + "goal: cup is in hall")[0] == 6
    assert llmp("plan", TASK + "hall connects to study")[0] == 4


def test_a_dead_server_exits_7(llmp):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        code, result = llmp("plan", "Fetch the mug.", "--base-url", url, "--model", "any", "--json")
    assert (code, result["status"], result["steps"]) == (7, "unavailable", [])


def test_a_fault_is_shown_under_its_source_line(llmp, tmp_path):
    problem = tmp_path / "problem.pddl"
    problem.write_text((PROBLEMS / "blocks/swap.pddl").read_text().replace("(clear tin)", "(claer tin)"))
    code, text = llmp("check", "blocks", problem)
    message, source, mark = text.split("\n")[:3]
    assert code == 3
    assert message.startswith(f"{problem}:")
    assert source[mark.index("^") :].lstrip("(").startswith("claer")


def test_listings(llmp):
    assert {"blocks", "delivery", "logistics"} <= {each["name"] for each in llmp("domains", "--json")[1]["domains"]}
    assert "{room, ...} connects to" in llmp("domains", "delivery")[1]
    assert "pyperplan: installed" in llmp("backends")[1]


def test_help_imports_nothing_heavy():
    script = "import sys, llmp.cli.main; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"openai", "pydantic", "clingo", "numpy", "ortools", "unified_planning"} & set(loaded)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_at_a_terminal_a_question_is_asked_and_planning_goes_on():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"now: cup is in study\n")
    command = [sys.executable, "-m", "llmp", "plan", TASK + "goal: cup is in hall"]
    finished = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=120)
    assert b"Where is cup at the start?" in os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert finished.returncode == 0
    assert b"Pick up cup" in finished.stdout
