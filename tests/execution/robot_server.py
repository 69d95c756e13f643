"""A real MCP server for a robot whose world is the file named by its first argument."""

import json
import os
import sys
from pathlib import Path
from typing import Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server, file = MCPServer("robot", log_level="CRITICAL"), Path(sys.argv[1])
READS = ToolAnnotations(read_only_hint=True)


def act(*call):
    """The world's `faults` say, in order, what goes wrong with each call."""
    world = json.loads(file.read_text())
    fault = world["faults"].pop(0) if world["faults"] else None
    if fault != "refuses":
        world["effects"].append(call)
    file.write_text(json.dumps(world))
    if fault == "dies":
        os._exit(1)
    if fault == "raises":
        raise RuntimeError("the motor stalled")
    return fault != "refuses"


@server.tool()
def drive(to: str, robot: str) -> bool:
    return act("drive", to)


@server.tool()
def pick(who: str, what: str, where: str) -> bool:
    return act("pick", what)


@server.tool()
def drop(item: str, idempotency_key: str) -> bool:
    return act("drop", item, idempotency_key)


@server.tool()
def crossed(to: str, source: str, target: str) -> bool:
    return act("crossed")


@server.tool(annotations=READS)
def look() -> list[list[str]]:
    rooms = [call[1] for call in json.loads(file.read_text())["effects"] if call[0] == "drive"]
    return [["robot-at", "robot", rooms[-1] if rooms else "hall"]]


@server.tool(annotations=READS)
def trips(least: int, unit: Literal["m", "km"] = "m") -> dict[str, int | bool]:
    """How far the robot went"""
    return {"distance": least + 5, "has_key": "OPENAI_API_KEY" in os.environ}


server.run()
