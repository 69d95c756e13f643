"""The latest results, kept in memory so that a client can revise them or ask about them."""

import secrets
import threading
from typing import Any

from llmp.errors import InputError
from llmp.results import Result
from llmp.solution import Solution

MAX_KEPT = 50


class Results:
    def __init__(self) -> None:
        self._kept: dict[str, Solution] = {}
        self._lock = threading.Lock()

    def keep(self, result: Result) -> dict[str, Any]:
        """The field to add to the answer, if the result can be revised."""
        if not (isinstance(result, Solution) and result.folder):
            return {}
        with self._lock:
            self._kept[result_id := secrets.token_hex(6)] = result
            if len(self._kept) > MAX_KEPT:
                del self._kept[next(iter(self._kept))]
        return {"result_id": result_id}

    def get(self, result_id: str) -> Solution:
        with self._lock:
            if (result := self._kept.pop(result_id, None)) is None:
                raise InputError(f'There is no result "{result_id}". The server keeps the last {MAX_KEPT}; plan again.')
            self._kept[result_id] = result
        return result
