"""What each stage of a job cost."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from llmp.llm.protocol import Model, Reply, Request
from llmp.llm.wrapper import ModelWrapper
from llmp.stopping import check_stop


@dataclass
class _Tally:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    is_being_timed: bool = False
    counts: dict[str, int] = field(default_factory=dict)

    @contextmanager
    def timing(self) -> Iterator[None]:
        if self.is_being_timed:
            yield
            return
        self.is_being_timed, start = True, time.perf_counter()
        try:
            yield
        finally:
            self.seconds += time.perf_counter() - start
            self.is_being_timed = False


class Usage:
    """Calls, tokens and seconds by stage, in order of first use. Failed calls count too. For one thread."""

    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = {}

    def meter(self, model: Model, stage: str) -> Model:
        """The same model, with its calls counted towards `stage`. A stage appears once it is used."""
        return _MeteredModel(model, self._tallies, stage)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        """Time within this block counts once, whatever else in it is timed for the same stage."""
        with self._tallies.setdefault(stage, _Tally()).timing():
            yield

    def note(self, stage: str, **counts: int) -> None:
        self._tallies.setdefault(stage, _Tally()).counts.update(counts)

    def to_dict(self) -> dict[str, dict[str, int | float]]:
        return {
            stage: {
                "calls": tally.calls,
                "prompt_tokens": tally.prompt_tokens,
                "completion_tokens": tally.completion_tokens,
                "seconds": round(tally.seconds, 3),
                **tally.counts,
            }
            for stage, tally in self._tallies.items()
        }


class _MeteredModel(ModelWrapper):
    def __init__(self, model: Model, tallies: dict[str, _Tally], stage: str) -> None:
        super().__init__(model)
        self._tallies, self._stage = tallies, stage

    def complete(self, request: Request) -> Reply:
        check_stop()
        tally = self._tallies.setdefault(self._stage, _Tally())
        tally.calls += 1
        with tally.timing():
            reply = self.model.complete(request)
        tally.prompt_tokens += reply.prompt_tokens
        tally.completion_tokens += reply.completion_tokens
        return reply
