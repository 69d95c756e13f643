"""A model that runs on this machine, in an engine that llmp starts and stops."""

import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from llmp.errors import UnavailableError
from llmp.folders import cache_folder, private_folder
from llmp.llm.profile import ModelProfile, judged_profile
from llmp.llm.protocol import Message, Reply, Request
from llmp.stopping import Stopped, check_stop

if TYPE_CHECKING:
    from openai import OpenAI

    from llmp.llm.chat import Chat
    from llmp.llm.engine import Engine
    from llmp.llm.prefixes import PrefixStore

# Enough for a full context on a slow, busy processor.
_SECONDS_FOR_A_REPLY = 3600.0


class EmbeddedModel:
    """`name` is a GGUF file, a safetensors folder or a Hugging Face repository.

    The engine starts with the first call, and again with the first call after `close`, a crash or an interrupt.
    """

    def __init__(self, name: str, progress: Callable[[str], None], profile: ModelProfile | None = None) -> None:
        self.profile = profile or judged_profile(name)
        self._name = name
        self._progress = progress
        self._one_call_at_a_time = threading.Lock()
        self._engine: Engine | None = None
        self._client: OpenAI | None = None
        self._chat: Chat | None = None
        self._prefixes: PrefixStore | None = None

    @property
    def name(self) -> str:
        return self._name

    @property
    def takes_grammar(self) -> bool:
        return True

    def complete(self, request: Request) -> Reply:
        request = replace(request, messages=tuple(map(_as_plain_text, request.messages)))
        if request.schema is not None and not request.grammar:
            request = replace(request, grammar=_grammar_of(request.schema))
        with self._one_call_at_a_time:
            try:
                chat = self._chat or self._start()
                prepared = self._prefixes.prepare(request.messages[: request.fixed_messages]) if self._prefixes else 0
                reply = chat.complete(request)
            except UnavailableError:
                cause = self._engine.cause_of_death() if self._engine and self._chat else None
                if cause or not self._chat:
                    self.close()
                if cause:
                    raise UnavailableError(f"The embedded engine stopped: {cause}.") from None
                raise
            except Stopped:
                # Finishing one reply costs less than loading the model again.
                if not self._chat:
                    self.close()
                raise
            except BaseException:
                # Otherwise the engine would go on with a reply that nobody waits for.
                self.close()
                raise
        return replace(reply, prompt_tokens=reply.prompt_tokens + prepared)

    def close(self) -> None:
        engine, client = self._engine, self._client
        self._engine = self._client = self._chat = self._prefixes = None
        if engine:
            engine.stop()
        if client:
            client.close()

    def _report(self, line: str) -> None:
        check_stop()
        self._progress(line)

    def _start(self) -> "Chat":
        from llmp.llm.engine import Engine
        from llmp.llm.weights import gguf_file_for

        file, prefix_folder = gguf_file_for(self._name, self._report), _prefix_folder()
        self._progress(f"Loading {Path(self._name).name}")
        try:
            self._engine = Engine(file, prefix_folder)
        except OSError as error:
            raise UnavailableError(f"The embedded engine could not be started: {error}.") from None

        # These slow imports run while the weights load.
        from llmp.llm.chat import Chat
        from llmp.llm.connection import Connection, new_client
        from llmp.llm.prefixes import PrefixStore

        address = self._engine.wait_for_address()
        self._client = new_client(f"{address}/v1", self._engine.key, retries=0)
        connection = Connection(self._client, label="The embedded engine", seconds=_SECONDS_FOR_A_REPLY)
        if prefix_folder:
            self._prefixes = PrefixStore(prefix_folder, file, connection, address, self._progress)
        self._chat = Chat(connection, self._name, is_llama_cpp=True)
        return self._chat


def _prefix_folder() -> Path | None:
    try:
        return private_folder((cache_folder() / "prefixes").absolute())
    except OSError:
        return None


def _grammar_of(schema: Mapping[str, Any]) -> str:
    """The engine ignores schemas, because it is set to leave replies unparsed."""
    import xllamacpp

    return str(xllamacpp.json_schema_to_grammar(dict(schema)))


def _as_plain_text(message: Message) -> Message:
    """llama.cpp would take a typed `<|im_end|>` for the real end of a turn."""
    text = re.sub(r"<(?=\|\w+\|>)", "< ", message.text)
    return Message(message.role, text.encode("utf-8", "replace").decode())
