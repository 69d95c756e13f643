"""A command's models: the main one, and for a workflow one that does the thinking steps."""

import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, cast

from llmp.llm.choice import is_local, open_model
from llmp.llm.protocol import Model
from llmp.llm.servers import public_address, setting

if TYPE_CHECKING:
    from llmp.llm.connection import Client

AnyModel: TypeAlias = "str | Model | Client | None"


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    model: AnyModel = None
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
        if _is_client(self.model):
            return {"model": None, "step_model": None, "base_url": None}
        names = {"model": self.model or os.environ.get("LLMP_MODEL"), "step_model": self.step_model}
        stored = {key: _lasting(name) if isinstance(name, str) else None for key, name in names.items()}
        url = setting(self.base_url, "LLMP_BASE_URL")
        # Resumed in another shell, a run must not go to OpenAI in place of a gateway.
        if not url and stored["model"] and not any(name and is_local(name) for name in stored.values()):
            url = setting(None, "OPENAI_BASE_URL")
        return {**stored, "base_url": url and public_address(url)}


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

    def _open(self, model: AnyModel) -> Model:
        if not (model is None or isinstance(model, str) or _is_client(model)):
            return cast(Model, model)
        name = model if isinstance(model, str) else None
        client = cast("Client", self.choice.model) if _is_client(self.choice.model) else None
        # Opening starts nothing, so of two threads that race here one only wastes an object.
        return self._opened.get(name) or self._opened.setdefault(
            name, open_model(name, self.choice.base_url, self.progress, client=client)
        )


def _is_client(model: object) -> bool:
    """Nobody has a client without having imported its library."""
    openai = sys.modules.get("openai")
    return openai is not None and isinstance(model, (openai.OpenAI, openai.AsyncOpenAI))


def _lasting(name: str) -> str:
    """A run may be resumed from another folder."""
    return os.path.abspath(name) if os.path.exists(name) else name  # noqa: PTH100, PTH110
