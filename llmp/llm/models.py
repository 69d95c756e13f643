"""A command's models: the main one, and for a workflow one that does the thinking steps."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from llmp.llm.choice import open_model
from llmp.llm.protocol import Model


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    model: str | Model | None = None
    base_url: str | None = None
    step_model: str | Model | None = None

    def over(self, earlier: "ModelChoice") -> "ModelChoice":
        """The earlier choice fills the gaps, unless the model is new: it may not be one of that server's."""
        if self.model:
            return self
        return ModelChoice(
            model=earlier.model,
            base_url=self.base_url or earlier.base_url,
            step_model=self.step_model or earlier.step_model,
        )

    def stored(self) -> Mapping[str, str | None]:
        """Names only, and of the server's address only what cannot hold a secret."""
        names = {"model": self.model or os.environ.get("LLMP_MODEL"), "step_model": self.step_model}
        stored = {key: _lasting(name) if isinstance(name, str) else None for key, name in names.items()}
        url = urlsplit((self.base_url or os.environ.get("LLMP_BASE_URL", "")).strip())
        public = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="")
        return {**stored, "base_url": public.geturl() or None}


class Models:
    """A model that is named is opened on first use, and closed here. One that is passed as an object stays open."""

    def __init__(self, choice: ModelChoice, progress: Callable[[str], None] = lambda line: None) -> None:
        self.choice, self.progress = choice, progress
        self._opened: dict[str | None, Model] = {}

    @property
    def main(self) -> Model:
        return self._open(self.choice.model)

    @property
    def step(self) -> Model:
        return self._open(self.choice.step_model or self.choice.model)

    def close(self) -> None:
        while self._opened:
            self._opened.popitem()[1].close()

    def _open(self, model: str | Model | None) -> Model:
        if model is not None and not isinstance(model, str):
            return model
        # Opening starts nothing, so of two threads that race here one only wastes an object.
        return self._opened.get(model) or self._opened.setdefault(
            model, open_model(model, self.choice.base_url, self.progress)
        )


def _lasting(name: str) -> str:
    """A run may be resumed from another folder."""
    return os.path.abspath(name) if os.path.exists(name) else name  # noqa: PTH100, PTH110
