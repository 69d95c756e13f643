"""Call one function in a process of its own, where it can be limited and ended."""

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import TypeVar
from uuid import uuid4

from llmp.errors import LlmpError
from llmp.solving.searches import SearchError
from llmp.solving.workspace import Workspace

T = TypeVar("T")


def call_in_worker(
    workspace: Workspace, work: Callable[[], T], stop: Event | None = None, memory_mb: int | None = None
) -> T:
    """`work` has to be picklable. Its LlmpError or SearchError is raised here; anything else is a SearchError."""
    folder = workspace.folder / uuid4().hex
    folder.mkdir()
    (folder / "call").write_bytes(pickle.dumps(work))
    finished = workspace.run((sys.executable, "-P", "-m", __name__, str(folder)), stop, memory_mb, "")
    if finished.code != 0 or not (folder / "result").exists():
        raise SearchError(f"it failed ({finished.last_words})")
    result: T | Exception = pickle.loads((folder / "result").read_bytes())
    if isinstance(result, Exception):
        raise result
    return result


def _serve(folder: Path) -> None:
    import os

    # Engines write to the current folder under fixed names.
    os.chdir(folder)
    try:
        result = pickle.loads((folder / "call").read_bytes())()
    except (LlmpError, SearchError) as error:
        result = error
    except MemoryError:
        result = SearchError("it ran out of memory")
    (folder / "result").write_bytes(pickle.dumps(result))
    # Freeing a search's states one by one can take longer than the search.
    os._exit(0)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
