"""The example through the command line, on the real planner and a mock server."""

import json
import sys
from pathlib import Path

import pytest

from benchmarks.workflow_requests import CASES, SUMMARY
from llmp.cli import terminal
from llmp.cli.main import main
from llmp.folders import home_folder
from tests.llm.conftest import serve  # noqa: F401
from tests.workflow.support import MET, outline, step, turn

EXAMPLE = Path(__file__).parents[2] / "examples" / "weekly_summary"
RUN = ["run", str(EXAMPLE / "request.txt"), "--domain", "workflow", "--tools", str(EXAMPLE / "tools.py")]
ALL = outline("finished_tasks", "completion_rate", "hours_logged", "blocked_tasks")
TEXT = "6 tasks are done (75%) in 133.5 hours. Payment gateway and Checkout tests are blocked."


@pytest.fixture
def server(serve, monkeypatch):  # noqa: F811
    """Gives the options that name a mock server with these replies, and the models that it was asked for."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def start(*replies):
        left, asked = list(replies), []

        def respond(handler):
            if not handler.body:
                return 200, {"data": []}
            asked.append(handler.body["model"])
            return 200, {"choices": [{"message": {"content": left.pop(0)}}]}

        return ["--model", "large", "--base-url", serve(respond).replace("//", "//me:sesame@")], asked

    return start


def test_a_run_waits_for_approval_and_resumes_with_its_models(server, capsys):
    first = outline("completion_rate", steps=[step(depends_on=["overdue_tasks"])])
    options, asked = server(
        first, turn("Vendor contract"), MET, "75%.", '{"completeness":null,"accuracy":null,"structure":null}'
    )
    assert main([*RUN, *options, "--step-model", "small", "--reflect", "--json"]) == 6
    run_id = json.loads(capsys.readouterr().out)["run_id"]
    assert main(["resume", run_id, "--yes"]) == 0
    assert (capsys.readouterr().out, asked) == ("75%.\n", ["large", "small", "small", "large", "large"])
    assert main(["runs", run_id]) == 0 and "75%." in capsys.readouterr().out
    assert not any(b"sesame" in file.read_bytes() for file in home_folder().glob("runs/*"))


@pytest.mark.parametrize(
    ("dropped", "text", "code", "words"),
    [("timesheets", TEXT, 0, "hours_from_payroll gave"), ("timesheets,payroll", "75%.", 8, "Missing: hours_logged")],
)
def test_the_example_goes_round_a_failed_source_or_says_what_is_missing(
    server, monkeypatch, capsys, dropped, text, code, words
):
    monkeypatch.setenv("TEAM_DROP", dropped)
    assert main([*RUN, *server(ALL, text)[0], "--yes", "--parallel", "4", "--retries", "0"]) == code
    printed = capsys.readouterr().out
    assert printed.startswith(text) and words in printed and "no such table: timesheets" in printed


def test_a_correction_at_the_approval_is_read_with_the_request(server, monkeypatch, capsys):
    answers = ["only the number due", "yes"]
    monkeypatch.setattr(terminal, "is_interactive", lambda: True)
    monkeypatch.setattr(terminal, "ask", lambda question: answers.pop(0))
    assert main([*RUN, *server(ALL, outline("due_count"), "8 were due.")[0]]) == 0
    assert capsys.readouterr().out == "8 were due.\n"


def test_the_benchmarks_judge_tells_answers_apart():
    answers = [TEXT, TEXT.replace("133.5", "135.5"), TEXT.replace("Checkout tests", "Tax rules"), "75% is done.", None]
    assert [SUMMARY.judge(answer) for answer in answers] == ["right", "wrong", "wrong", "incomplete", "declined"]
    assert (len(CASES), SUMMARY.request) == (10, (EXAMPLE / "request.txt").read_text().strip())
