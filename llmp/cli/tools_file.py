"""Load the user's tools, and keep what they print out of llmp's results."""

import json
import os
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

from llmp.errors import InputError
from llmp.execution.calls import describe
from llmp.execution.tools import Tools
from llmp.files import read_text

_MODULE = "llmp_tools"


def load_tools(file: str) -> Tools:
    """Runs the file as Python would a script: it can import its neighbours. A JSON file lists MCP servers."""
    path = Path(file).expanduser().resolve()
    source = read_text(Path(file).expanduser())
    if path.suffix.lower() == ".json":
        return _from_servers(source, file, path.parent)
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        if isinstance(error, SyntaxError) and not lines:
            raise InputError(f"{file}:{error.lineno}: this is not valid Python: {error.msg}") from None
        raise InputError(f"{file}:{lines[-1] if lines else 1}: {describe(error)}") from None
    tools = getattr(module, "tools", None)
    if not isinstance(tools, Tools):
        raise InputError(f"{file}: the file must define `tools = llmp.Tools()`")
    return tools


def _from_servers(source: str, file: str, folder: Path) -> Tools:
    """The layout is the one that MCP's desktop clients share. Paths start at the file's folder."""
    from pydantic import ValidationError, validate_call

    try:
        servers = json.loads(source)
    except json.JSONDecodeError as error:
        raise InputError(f"{file}:{error.lineno}: this is not valid JSON: {error.msg}") from None
    servers = servers.get("mcpServers") if isinstance(servers, dict) else None
    if not (servers and isinstance(servers, dict) and all(isinstance(each, dict) for each in servers.values())):
        raise InputError(f'{file}: expected {{"mcpServers": {{"NAME": {{"command": ..., "args": [...]}}}}}}')
    tools = Tools()
    for name, entry in servers.items():
        if entry.pop("type", "stdio") != "stdio" or "url" in entry:
            raise InputError(f"{file}: {name}: only a stdio server, with a command, can give tools")
        try:
            validate_call(tools.mcp)(**entry | {"cwd": folder / str(entry.get("cwd", ""))})
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{file}: {name}: {fault['loc'][0]}: {fault['msg'].lower()}") from None
        except InputError as error:
            raise InputError(f"{file}: {name}: {error}") from None
    return tools


@contextmanager
def stdout_diverted() -> Iterator[None]:
    """To stderr, for Python and for the programs that a tool starts."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
