"""`llmp mcp` as its own process, driven by the SDK's client."""

import asyncio
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from llmp.cli.main import main
from llmp.errors import InputError
from llmp.mcp.access import Access
from tests.llm.conftest import serve  # noqa: F401

ROOT = Path(__file__).parents[2]
LAMPS = "(define (domain lamps) (:predicates (lit ?x)) (:action on :parameters (?x) :effect (lit ?x)))"
DARK = "(define (problem dark) (:domain lamps) (:objects a) (:init) (:goal (lit a)))"
FETCH = "now: the robot is in hall\nnow: mug is in kitchen\ngoal: mug is in study"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a shell and symbolic links")


@pytest.fixture
def served(tmp_path):
    """A folder to serve, with a file beside it that is not served."""
    (tmp_path / "served" / "lamps").mkdir(parents=True)
    (tmp_path / "served" / "lamps" / "domain.pddl").write_text(LAMPS)
    (tmp_path / "served" / "dark.pddl").write_bytes(f"; dark\r\n{DARK}".encode("utf-16"))
    (tmp_path / "private.pddl").write_text(LAMPS.replace("lamps", "confidential"))
    return tmp_path / "served"


def test_a_client_goes_through_every_tool_and_stdout_holds_only_protocol(served, tmp_path, serve):  # noqa: F811
    asked, replies = [], [(200, {"choices": [{"message": {"content": "other"}}]}), (401, {})]

    def model(handler):
        asked.append(handler.path)
        return replies.pop(0) if handler.body else (200, {"data": [{"id": "mock"}]})

    command = shlex.join([sys.executable, "-m", "llmp", "mcp", str(served), "--base-url", serve(model)])
    copied = f"{command} | tee {shlex.quote(str(tmp_path / 'stdout'))}"
    server = StdioServerParameters(command="sh", args=["-c", copied], cwd=ROOT, env=dict(os.environ))

    async def drive():
        async with Client(server) as client:
            used = set()

            async def call(tool, status, **arguments):
                used.add(tool)
                result = await client.call_tool(tool, arguments)
                answer = result.structured_content
                assert json.loads(result.content[0].text) == answer
                assert (answer["status"], result.is_error) == (status, status in ("error", "unavailable")), answer
                return answer

            await statements(call)
            await pddl(call)
            await refusals(call, client)
            assert asked == []
            await call("plan_prose", "solved", task=FETCH)
            await call("plan_prose", "out_of_scope", task="What is the capital of Peru?")
            await call("plan_prose", "unavailable", task="Fetch my mug, please.", domain="delivery")
            await call("plan_prose", "error", task=" ")
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == used and all(tool.annotations.read_only_hint for tool in tools)

    asyncio.run(drive())
    written = (tmp_path / "stdout").read_text(encoding="utf-8")
    assert len(written.splitlines()) > 25 and {json.loads(line)["jsonrpc"] for line in written.splitlines()} == {"2.0"}
    assert "confidential" not in written


async def statements(call):
    assert {"delivery", "lamps"} <= {each["name"] for each in (await call("list_domains", "done"))["domains"]}
    described = await call("describe_domain", "done", domain="Delivery")
    assert "now: robot {robot} is in {room}" in described["forms"] and described["examples"]
    planned = await call("plan_statements", "solved", statements=FETCH, domain="delivery")
    assert len(planned["steps"]) == 4
    revised = await call("revise", "solved", result_id=planned["result_id"], text="goal: the robot is in hall")
    assert [change["kind"] for change in revised["changes"]] == ["added"]
    await call("ask", "unsolvable", result_id=revised["result_id"], question="why: step 2")
    await call("ask", "error", result_id="none", question="why: step 2")

    slip = await call(
        "plan_statements", "invalid", statements=FETCH.replace("is in st", "goes to st"), domain="delivery"
    )
    assert slip["issues"][0]["line"] == 3 and 'The nearest is "goal: ' in slip["issues"][0]["message"]
    await call("plan_statements", "invalid", statements="Please fetch my mug.", domain="delivery")
    clash = await call("plan_statements", "needs_input", statements=f"{FETCH}\nnow: mug is in hall", domain="delivery")
    assert "change line" in clash["issues"][-1]["message"] and clash["forms"] == described["forms"]
    await call("plan_statements", "error", statements="", domain="delivery")
    unknown = await call("plan_statements", "error", statements=FETCH, domain="delivery", optimal=True)
    assert 'no argument "optimal"' in unknown["issues"][0]["message"]
    await call("plan_statements", "error", statements="x" * 100_001, domain="delivery")


async def pddl(call):
    assert (await call("describe_domain", "done", domain=LAMPS))["actions"] == {"on": ["x"]}
    await call("describe_domain", "invalid", domain="(define")
    await call("check", "valid", domain="lamps", problem="dark.pddl")
    fault = (await call("check", "invalid", domain=LAMPS, problem=DARK.replace("(lit a)", "(lt a)")))["issues"][0]
    assert (fault["file"], fault["line"]) == ("problem", 1) and "lit" in fault["message"]
    assert (await call("solve", "solved", domain="lamps/domain.pddl", problem=DARK))["steps"][0]["args"] == ["a"]
    await call("solve", "invalid", domain="lamps", problem="(nonsense)")
    await call("validate", "valid", domain="lamps", problem="dark.pddl", plan="(on a)")
    await call("validate", "invalid", domain="lamps", problem="dark.pddl", plan="")
    await call("compare", "valid", domain="lamps", problem="dark.pddl", reference="dark.pddl")


async def refusals(call, client):
    assert "delivery" in (await call("describe_domain", "error", domain="delivry"))["issues"][0]["message"]
    assert "outside" in (await call("check", "error", domain="../private.pddl"))["issues"][0]["message"]
    await call("solve", "error", domain="lamps", problem="absent.pddl")
    await call("validate", "error", domain="lamps", problem="dark.pddl", plan="\0")
    for tool, arguments in [("solve", {"domain": "lamps"}), ("solve", {"domain": 3, "problem": DARK, "timeout": 0})]:
        assert (await client.call_tool(tool, arguments)).is_error


def test_no_way_leads_out_of_the_folders(served, tmp_path):
    private, access = tmp_path / "private.pddl", Access([str(served)])
    (served / "link.pddl").symlink_to(private)
    for name, line in [
        ("far", 'pddl = "../../private.pddl"'),
        ("rules", f'shared_rules = ["{private}"]'),
        ("link", ""),
    ]:
        shutil.copytree(served / "lamps", served / name)
        (served / name / "domain.toml").write_text(f'format = 1\nsummary = "x"\n{line}')
    (served / "link" / "rules.lp").symlink_to(private)
    for name in (
        str(private),
        "../private.pddl",
        "../absent.pddl",
        "link.pddl",
        "far",
        "far/domain.toml",
        "rules",
        "link",
    ):
        with pytest.raises(InputError, match="outside"):
            access.domain(name)
    with pytest.raises(InputError, match="it was given none"):
        Access([]).file(str(served / "dark.pddl"))


def test_a_domains_name_never_means_a_file_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "delivery").write_text(LAMPS)
    assert Access([]).domain("delivery").samefile(ROOT / "domains" / "delivery")


def test_a_missing_folder_or_sdk_is_reported(tmp_path, monkeypatch, capsys):
    assert main(["mcp", str(tmp_path / "absent")]) == 2
    monkeypatch.setitem(sys.modules, "llmp.mcp.server", None)
    assert main(["mcp"]) == 7
    printed = capsys.readouterr()
    assert printed.out == "" and "llmp[mcp]" in printed.err
