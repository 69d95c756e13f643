"""Call one function in a process of its own, where it can be limited and ended."""

import pickle
import sys
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import Any
from uuid import uuid4

from llmp.errors import LlmpError
from llmp.solving.searches import Job, SearchError


def call_in_worker(job: Job, function: str, *arguments: object, stop: Event | None = None, cap: bool = True) -> Any:
    """`function` is `module:name`. Its LlmpError or SearchError is raised here; anything else is a SearchError."""
    folder = job.workspace.folder / uuid4().hex
    folder.mkdir()
    (folder / "call").write_bytes(pickle.dumps((function, arguments)))
    finished = job.run(sys.executable, "-P", "-m", __name__, str(folder), stop=stop, cap=cap)
    if finished.code != 0 or not (folder / "result").exists():
        raise SearchError(f"it failed ({finished.last_words})")
    result = pickle.loads((folder / "result").read_bytes())
    if isinstance(result, Exception):
        raise result
    return result


def _serve(folder: Path) -> None:
    import os

    # Engines write to the current folder under fixed names.
    os.chdir(folder)
    function, arguments = pickle.loads((folder / "call").read_bytes())
    module, name = function.split(":")
    try:
        result = getattr(import_module(module), name)(*arguments)
    except (LlmpError, SearchError) as error:
        result = error
    except MemoryError:
        result = SearchError("it ran out of memory")
    (folder / "result").write_bytes(pickle.dumps(result))
    # Freeing a search's states one by one can take longer than the search.
    os._exit(0)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
