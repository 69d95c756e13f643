"""A model on a server that the user named."""

from typing import TYPE_CHECKING, Any

from llmp.errors import UnavailableError
from llmp.llm.profile import ModelProfile, judged_profile
from llmp.llm.protocol import Reply, Request
from llmp.llm.servers import Server, public_address

if TYPE_CHECKING:
    from openai import OpenAI

    from llmp.llm.chat import Chat
    from llmp.llm.connection import Client, Connection

SECONDS_FOR_A_REPLY = 600.0
_SECONDS_FOR_A_LISTING = 15.0
# Who owns the models, as llama.cpp, Ollama, LM Studio, vLLM and SGLang list them.
_OWN_SERVERS = ("llamacpp", "library", "organization_owner", "vllm", "sglang")


class RemoteModel:
    """Asks the server for its models on first use, which `takes_grammar` and an unnamed model's `name` are too."""

    def __init__(
        self,
        server: "Server | Client",
        model: str | None,
        seconds: float = SECONDS_FOR_A_REPLY,
        profile: ModelProfile | None = None,
    ) -> None:
        """A client is the user's own, and stays open."""
        self._server, self._seconds, self._profile = server, seconds, profile
        self._address = public_address(server.url if isinstance(server, Server) else str(server.base_url))
        # Azure's address may name the deployment, which is the model.
        self._model = model or self._address.partition("/deployments/")[2].split("?")[0].split("/")[0] or None
        self._advice = server.advice if isinstance(server, Server) else "Give the client a key that it accepts."
        self._listing: list[dict[str, Any]] | None = None
        self._client: OpenAI | None = None
        self._chat: Chat | None = None

    @property
    def name(self) -> str:
        if self._model:
            return self._model
        names = [entry["id"] for entry in self._listed_models()]
        if len(names) != 1:
            found = f"has several models ({', '.join(names[:8])})" if names else "lists no model"
            how = "--model" if isinstance(self._server, Server) else "llmp.open_model(NAME, client=client)"
            raise UnavailableError(f"The server at {self._address} {found}. Name one with {how}.")
        return str(names[0])

    @property
    def takes_grammar(self) -> bool:
        entries = self._own_entries()
        return bool(entries) and all(entry.get("owned_by") == "llamacpp" for entry in entries)

    @property
    def profile(self) -> ModelProfile:
        if self._profile is None:
            entries = self._own_entries()
            meta = entries[0].get("meta") if len(entries) == 1 else None
            self._profile = judged_profile(
                self.name,
                weights=meta.get("n_params") if isinstance(meta, dict) else None,
                is_hosted=not any(entry.get("owned_by") in _OWN_SERVERS for entry in entries),
            )
        return self._profile

    def complete(self, request: Request) -> Reply:
        from llmp.llm.chat import Chat

        if self._chat is None:
            name, is_llama_cpp = self.name, self.takes_grammar
            self._chat = Chat(self._connect(self._seconds), name, is_llama_cpp=is_llama_cpp, advice=self._advice)
        return self._chat.complete(request)

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._client = self._chat = None

    def _connect(self, seconds: float) -> "Connection":
        from llmp.llm.connection import Connection, new_client

        client = self._server
        if isinstance(client, Server):
            client = self._client = self._client or new_client(client.url, client.key, sends_account=client.is_home)
        return Connection(client, label=f"The server at {self._address}", seconds=seconds)

    def _own_entries(self) -> list[dict[str, Any]]:
        """A gateway may list llama.cpp's models beside others. Some servers answer to any name."""
        listing = self._listed_models()
        return [entry for entry in listing if entry["id"] == self._model] or listing

    def _listed_models(self) -> list[dict[str, Any]]:
        from llmp.llm.connection import StatusError
        from llmp.llm.refusals import explain_status

        if self._listing is not None:
            return self._listing
        connection = self._connect(min(self._seconds, _SECONDS_FOR_A_LISTING))
        try:
            answer = connection.get("/models")
        except StatusError as error:
            # Some servers have no list, and some keys may chat but not see it.
            if not self._model:
                raise explain_status(error, connection.label, "the list of models", self._advice) from None
            answer = None
        entries = answer.get("data") if isinstance(answer, dict) else answer
        self._listing = [
            entry
            for entry in (entries if isinstance(entries, list) else [])
            if isinstance(entry, dict) and isinstance(entry.get("id"), str) and entry["id"].isprintable()
        ]
        return self._listing
