"""Load the user's tools, and keep what they print out of llmp's results."""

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
    """Runs the file as Python would a script: it can import its neighbours."""
    path = Path(file).expanduser().resolve()
    source = read_text(Path(file).expanduser())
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
