"""The server, on the official SDK."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations

from llmp.errors import InputError, UnavailableError
from llmp.mcp.service import Answer, Service
from llmp.results import failure, failure_of

_INSTRUCTIONS = (
    "llmp returns plans and timetables that a validator has checked. Call list_domains, then describe_domain, then "
    "restate the task in that domain's forms for plan_statements. For PDDL of your own, use check, solve and validate. "
    "A plan is proven only for the task as stated, so read `assumptions`. llmp does not carry plans out here."
)


class _StrictServer(MCPServer):
    """The SDK drops an argument that it does not know, so a misspelt option would go unnoticed."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema.get("properties", {})
            if tool.name == name and (unknown := sorted(arguments.keys() - known)):
                message = f'{name} has no argument "{unknown[0]}". It takes: {", ".join(known) or "none"}.'
                return _reply(failure("bad-input", message).to_dict())
        return await super().call_tool(name, arguments, context)


def build_server(service: Service, version: str) -> MCPServer:
    server = _StrictServer("llmp", instructions=_INSTRUCTIONS, version=version, log_level="WARNING")
    tools: list[Callable[..., Answer]] = [
        service.list_domains,
        service.describe_domain,
        service.plan_statements,
        service.plan_prose,
        service.revise,
        service.ask,
        service.check,
        service.solve,
        service.validate,
        service.compare,
    ]
    for tool in tools:
        hints = ToolAnnotations(
            read_only_hint=True, open_world_hint=tool in (service.plan_prose, service.revise, service.ask)
        )
        server.add_tool(_as_tool(tool), description=inspect.getdoc(tool), annotations=hints, structured_output=False)
    return server


def _as_tool(method: Callable[..., Answer]) -> Callable[..., CallToolResult]:
    """An outcome such as `unsolvable` is an answer. Only a call that could have none is marked as an error."""

    @wraps(method)
    def call(**arguments: Any) -> CallToolResult:
        try:
            answer = method(**arguments)
        except (InputError, UnavailableError) as error:
            answer = failure_of(error).to_dict()
        return _reply(answer)

    return call


def _reply(answer: Answer) -> CallToolResult:
    text = json.dumps(answer, ensure_ascii=False).encode(errors="replace").decode()
    return CallToolResult(
        content=[TextContent(type="text", text=text)],
        structured_content=json.loads(text),
        is_error=answer["status"] in ("error", "unavailable"),
    )
