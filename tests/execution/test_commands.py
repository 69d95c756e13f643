import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import llmp
from llmp.cli import terminal
from llmp.cli.main import main

ROOT = Path(__file__).parents[2]
ROBOT = [str(ROOT / "examples/robot/statements.txt"), "--domain", "delivery"]
WALK = ["now: the robot is in hall. goal: the robot is in study", "--domain", "delivery"]


def command(*arguments):
    done = subprocess.run([sys.executable, "-m", "llmp", *map(str, arguments), "--json"], capture_output=True, cwd=ROOT)
    return done.returncode, json.loads(done.stdout or "null")


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_the_robot_example_waits_for_approval_and_goes_round_the_locked_door(tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOT_WORLD", str(tmp_path / "world.json"))
    code, run = command("run", *ROBOT, "--tools", "examples/robot/tools.py")
    assert (code, run["status"], run["spent"]["calls"], len(run["steps"])) == (6, "needs_input", 0, 4)
    code, run = command("resume", run["run_id"], "--yes")
    assert (code, run["status"], run["revision"]) == (0, "done", 2) and "is locked" in run["explanation"]
    assert json.loads((tmp_path / "world.json").read_text())["items"] == {"mug": "study"}


def test_the_backup_example_finds_its_files_and_does_real_work(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BACKUP_FOLDER", str(tmp_path))
    folder = ROOT / "examples" / "backup"
    files = [f"{folder}/problem.pddl", "--domain", str(folder), "--tools", f"{folder}/tools.py"]
    assert main(["run", *files, "--parallel", "4", "--yes"]) == 0
    lines = {f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in folder.glob("*.*")}
    assert set((tmp_path / "SHA256SUMS").read_text().splitlines()) == lines
    assert str(tmp_path / "SHA256SUMS") in capsys.readouterr().out


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_a_killed_command_asks_about_its_step_and_tools_do_not_write_to_stdout(tmp_path):
    (tmp_path / "tools.py").write_text(
        "import os, llmp\ntools = llmp.Tools()\n@tools.action\ndef move(*args):\n"
        "    print('noise'); os.write(1, b'noise'); os.kill(os.getpid(), 9)\n",
        encoding="utf-16",
    )
    assert command("run", *WALK, "--tools", tmp_path / "tools.py", "--yes") == (-9, None)
    (listed,) = llmp.runs()
    code, run = command("resume", listed.run_id, "--yes")
    assert (code, run["steps"][0]["status"]) == (6, "unknown") and "Did step 1 happen?" in run["questions"][0]
    assert main(["resume", listed.run_id, "--done", "1"]) == 0


def test_a_simulation_says_so_and_is_listed(capsys):
    assert main(["run", *WALK, "--simulate", "--yes"]) == 0
    assert "This is a simulation" in capsys.readouterr().out
    assert main(["runs", "--json"]) == 0
    (listed,) = json.loads(capsys.readouterr().out)["runs"]
    assert (listed["status"], listed["simulated"]) == ("done", True)
    assert main(["runs", listed["run_id"]]) == 0
    assert "Step 1: Move robot from hall to study" in capsys.readouterr().out


def test_at_a_terminal_the_user_can_correct_the_task_and_ban_a_step(monkeypatch):
    answers = iter(["now: mug is in hall", "ban 99", "ban 2", "yes"])
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    monkeypatch.setattr(terminal, "ask", lambda question: next(answers))
    assert main(["run", *ROBOT, "--simulate", "--fast"]) == 0
    (listed,) = llmp.runs()
    assert [step.args[2] for step in llmp.runs(listed.run_id).steps] == ["hall", "kitchen", "study", "study"]


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        ("def move(:\n", 2, "tools.py:1: this is not valid Python"),
        ("\nimport no_such_module\n", 2, "tools.py:2: ModuleNotFoundError"),
        ("tools = {}\n", 2, "must define `tools = llmp.Tools()`"),
        ("import llmp\ntools = llmp.Tools()\ntools.action('move')(lambda *_: 1 / 0)\n", 6, "ZeroDivisionError"),
        ("import llmp\ntools = llmp.Tools()\ntools.action('move')(lambda *_: False)\n", 8, "returned False"),
        ("import llmp, sys\ntools = llmp.Tools()\ntools.action('move')(lambda *_: sys.exit())\n", 6, "SystemExit"),
    ],
)
def test_faulty_tools_give_a_message_and_the_right_exit_code(source, code, words, tmp_path, capsys):
    (tmp_path / "tools.py").write_text(source)
    assert main(["run", *WALK, "--tools", str(tmp_path / "tools.py"), "--yes", "--replans", "0", "--json"]) == code
    assert words in capsys.readouterr().out
