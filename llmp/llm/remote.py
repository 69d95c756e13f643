"""A model on a server that the user named."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from llmp.errors import InputError, UnavailableError
from llmp.llm.profile import ModelProfile, judged_profile
from llmp.llm.protocol import Reply, Request

if TYPE_CHECKING:
    from llmp.llm.chat import Chat
    from llmp.llm.connection import Connection

SECONDS_FOR_A_REPLY = 600.0
_SECONDS_FOR_A_LISTING = 15.0
# Who owns the models, as llama.cpp, Ollama, LM Studio, vLLM and SGLang list them.
_OWN_SERVERS = ("llamacpp", "library", "organization_owner", "vllm", "sglang")


class RemoteModel:
    """Asks the server for its models on first use, which `takes_grammar` and an unnamed model's `name` are too."""

    def __init__(
        self,
        base_url: str,
        model: str | None,
        key: str | None,
        seconds: float = SECONDS_FOR_A_REPLY,
        profile: ModelProfile | None = None,
    ) -> None:
        self._profile = profile
        self._address = _public_address(base_url)
        if key and not (key.isascii() and key.isprintable()):
            raise InputError("OPENAI_API_KEY holds characters that no key has. Copy the key again.")
        self._base_url = base_url.rstrip("/").removesuffix("/chat/completions")
        self._model = model
        self._key = key
        self._seconds = seconds
        self._listing: list[dict[str, Any]] | None = None
        self._connection: Connection | None = None
        self._chat: Chat | None = None

    @property
    def name(self) -> str:
        if self._model:
            return self._model
        names = [entry["id"] for entry in self._listed_models()]
        if len(names) != 1:
            found = f"has several models ({', '.join(names[:8])})" if names else "lists no model"
            raise UnavailableError(f"The server at {self._address} {found}. Name one with --model.")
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
            self._connection = self._connect(self._seconds)
            self._chat = Chat(self._connection, name, is_llama_cpp=is_llama_cpp)
        return self._chat.complete(request)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._chat = None

    def _connect(self, seconds: float) -> "Connection":
        from llmp.llm.connection import Connection

        return Connection(self._base_url, self._key, label=f"The server at {self._address}", seconds=seconds)

    def _own_entries(self) -> list[dict[str, Any]]:
        """A gateway may list llama.cpp's models beside others. Some servers answer to any name."""
        listing = self._listed_models()
        return [entry for entry in listing if entry["id"] == self._model] or listing

    def _listed_models(self) -> list[dict[str, Any]]:
        from llmp.llm.chat import explain_status
        from llmp.llm.connection import StatusError

        if self._listing is not None:
            return self._listing
        connection = self._connect(min(self._seconds, _SECONDS_FOR_A_LISTING))
        try:
            answer = connection.get("/models")
        except StatusError as error:
            # Some servers have no list, and some keys may chat but not see it.
            if not self._model:
                raise explain_status(error, connection.label, "the list of models") from None
            answer = None
        finally:
            connection.close()
        entries = answer.get("data") if isinstance(answer, dict) else answer
        self._listing = [
            entry
            for entry in (entries if isinstance(entries, list) else [])
            if isinstance(entry, dict) and isinstance(entry.get("id"), str) and entry["id"].isprintable()
        ]
        return self._listing


def _public_address(base_url: str) -> str:
    """The URL without the parts that may hold a secret."""
    try:
        parts = urlsplit(base_url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not base_url.isprintable() or " " in base_url:
        raise InputError("The base URL must be a web address, such as http://localhost:11434/v1.")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
