"""A model that stands in front of another."""

from llmp.llm.profile import ModelProfile, profile_of
from llmp.llm.protocol import Model, Reply, Request


class ModelWrapper:
    """Passes everything on. A subclass puts its own work around `complete`."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def takes_grammar(self) -> bool:
        return self.model.takes_grammar

    @property
    def profile(self) -> ModelProfile:
        return profile_of(self.model)

    def complete(self, request: Request) -> Reply:
        return self.model.complete(request)

    def close(self) -> None:
        self.model.close()
