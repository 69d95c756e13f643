"""One model for all of a batch's tasks."""

import threading

from llmp.errors import UnavailableError
from llmp.llm.protocol import Model, Reply, Request
from llmp.llm.wrapper import ModelWrapper


class SharedModel(ModelWrapper):
    """A model that reads a sentence at a time serves one task at a time, as it keeps its work on one conversation.

    A thread's turn starts with its first call, and lasts until `release`.
    """

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._turn = threading.Lock()
        self._holder: int | None = None
        self._is_stopped = False

    def complete(self, request: Request) -> Reply:
        if self.takes_grammar and self._holder != threading.get_ident():
            self._turn.acquire()
            self._holder = threading.get_ident()
        if self._is_stopped:
            raise UnavailableError("The batch has stopped.")
        return self.model.complete(request)

    def release(self) -> None:
        if self._holder == threading.get_ident():
            self._holder = None
            self._turn.release()

    def close(self) -> None:
        """Takes no more calls, which would start the engine again. The model itself is its owner's to close."""
        self._is_stopped = True
