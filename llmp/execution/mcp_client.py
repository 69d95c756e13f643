"""A stdio MCP server, whose tools become plain functions with the signatures that their schemas give."""

import inspect
import json
import keyword
import re
import threading
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any, Literal

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, types
from pydantic import TypeAdapter

from llmp.errors import InputError, StepFailed

_SECONDS_TO_START = 60
_SIMPLE = {"string": str, "integer": int, "number": float, "boolean": bool}


class ServerToolError(Exception):
    """The server's tool ended in an error, which does not say whether it had acted by then."""


class McpServer:
    """Starts at once, and again at the next call if it has died or been closed. It ends with this process."""

    def __init__(self, parameters: StdioServerParameters) -> None:
        self._parameters, self._lock = parameters, threading.Lock()
        self._session: tuple[BlockingPortal, Client] | None = None
        self._opened = ExitStack()
        weakref.finalize(self, self._opened.close)
        self.tools: dict[str, types.Tool] = {}
        self._connect()

    def function(self, name: str) -> Callable[..., Any]:
        """It is sync, so a call that outlasts its timeout counts as still under way, as it may well be."""
        if (tool := self.tools.get(name)) is None:
            raise InputError(f'The MCP server has no tool "{name}". It has: {", ".join(self.tools) or "none"}.')
        properties, required = tool.input_schema.get("properties", {}), tool.input_schema.get("required", ())
        spellings = {_identifier(each): each for each in properties}
        parameters = [
            inspect.Parameter(
                ours,
                inspect.Parameter.KEYWORD_ONLY,
                default=inspect.Parameter.empty if theirs in required else _default(properties[theirs]),
                annotation=_annotation(properties[theirs], tool.input_schema),
            )
            for ours, theirs in spellings.items()
        ]
        signature = inspect.Signature(parameters)

        def call(**given: Any) -> Any:
            try:
                kinds = {each: TypeAdapter(signature.parameters[each].annotation) for each in given}
                arguments = {spellings[each]: kinds[each].validate_python(value) for each, value in given.items()}
            except ValueError as error:
                raise StepFailed(f"{name} does not take these arguments: {' '.join(str(error).split())}") from None
            return self._call(name, arguments)

        call.__signature__, call.__doc__ = signature, tool.description  # type: ignore[attr-defined]
        return call

    def is_idempotent(self, name: str) -> bool:
        hints = self.tools[name].annotations
        return bool(hints and (hints.read_only_hint or hints.idempotent_hint))

    def close(self) -> None:
        with self._lock:
            self._session = None
            self._opened.close()

    def _call(self, name: str, arguments: dict[str, Any]) -> Any:
        try:
            portal, client = session = self._connect()
        except InputError as error:
            raise StepFailed(str(error)) from None
        try:
            result = portal.call(client.call_tool, name, arguments)
        except MCPError as error:
            if error.code == types.CONNECTION_CLOSED and self._session == session:
                self.close()
            raise
        texts = [part.text for part in result.content if isinstance(part, types.TextContent)]
        if result.is_error:
            raise ServerToolError(" ".join(texts))
        if (output := result.structured_content) is not None:
            # A result that is no object comes wrapped in one.
            return output["result"] if isinstance(output, dict) and output.keys() == {"result"} else output
        values = [_parsed(text) for text in texts]
        return values[0] if len(values) == 1 else values or None

    def _connect(self) -> tuple[BlockingPortal, Client]:
        with self._lock:
            if self._session is None:
                ready: Future[tuple[Client, list[types.Tool]]] = Future()
                portal = self._opened.enter_context(start_blocking_portal())
                self._opened.callback(portal.call, portal.stop, True)
                portal.start_task_soon(_hold_open, self._parameters, ready)
                try:
                    client, tools = ready.result(_SECONDS_TO_START)
                except Exception as error:
                    self._opened.close()
                    why = str(error) or f"it gave no answer within {_SECONDS_TO_START} s"
                    raise InputError(f"The MCP server {self._parameters.command} did not start: {why}") from None
                self._session, self.tools = (portal, client), {tool.name: tool for tool in tools}
            return self._session


async def _hold_open(parameters: StdioServerParameters, ready: Future[tuple[Client, list[types.Tool]]]) -> None:
    try:
        async with Client(parameters) as client:
            pages = [await client.list_tools()]
            while pages[-1].next_cursor:
                pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
            ready.set_result((client, [tool for page in pages for tool in page.tools]))
            await anyio.sleep_forever()
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if not ready.done():
            ready.set_exception(error)


def _identifier(name: str) -> str:
    name = re.sub(r"\W|^(?=\d)", "_", name)
    return f"{name}_" if keyword.iskeyword(name) else name


def _default(schema: Any) -> Any:
    return schema.get("default") if isinstance(schema, Mapping) else None


def _annotation(schema: Any, root: Mapping[str, Any], depth: int = 0) -> Any:
    """A simple type where the schema has one, so that a workflow's model may fill it in."""
    if not isinstance(schema, Mapping) or depth > 8:
        return Any
    if "$ref" in schema:
        return _annotation(root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2]), root, depth + 1)
    if schema.get("enum") and all(isinstance(each, str | int) for each in schema["enum"]):
        return Literal[tuple(schema["enum"])]
    kinds = schema.get("type")
    options = [{**schema, "type": kind} for kind in kinds] if isinstance(kinds, list) else schema.get("anyOf")
    if options:
        options = [each for each in options if not (isinstance(each, Mapping) and each.get("type") == "null")]
        return _annotation(options[0], root, depth + 1) if len(options) == 1 else Any
    if kinds == "array":
        return list[_annotation(schema.get("items"), root, depth + 1)]  # type: ignore[misc]
    return _SIMPLE.get(str(kinds), Any)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
