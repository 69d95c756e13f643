"""Which model the user's options and environment mean."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from llmp.errors import InputError, UnavailableError
from llmp.llm.embedded import EmbeddedModel
from llmp.llm.profile import stated_profile
from llmp.llm.protocol import Model
from llmp.llm.remote import RemoteModel
from llmp.llm.servers import home_url, server_at, setting

if TYPE_CHECKING:
    from llmp.llm.connection import Client

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"


def open_model(
    model: str | None = None,
    base_url: str | None = None,
    progress: Callable[[str], None] | None = None,
    *,
    client: "Client | None" = None,
    strength: str | None = None,
) -> Model:
    """Nothing is downloaded, started or contacted until the model is used. The caller closes it.

    Text leaves the machine only if a server, a hosted model or an `openai` client is given. `progress` gets lines for
    the user. `strength`, "strong" or "small", overrides what llmp makes of the model's size.
    """
    model, profile = setting(model, "LLMP_MODEL"), stated_profile(setting(strength, "LLMP_STRENGTH"))
    if client is not None:
        if base_url:
            raise InputError("A client has its own address, so it takes no base URL.")
        return RemoteModel(client, model, profile=profile)
    if base_url := setting(base_url, "LLMP_BASE_URL"):
        return RemoteModel(server_at(base_url), model, profile=profile)
    if model and "://" in model:
        raise InputError("The model's name is a web address. Give a server's address with --base-url.")
    if model is None or is_local(model):
        return EmbeddedModel(model or DEFAULT_MODEL, progress or (lambda line: None), profile)
    if not (setting(None, "OPENAI_API_KEY") or setting(None, "OPENAI_BASE_URL")):
        raise UnavailableError(
            f"{model} is not a GGUF file, a model's folder or a Hugging Face repository (owner/name). "
            "To use it on OpenAI's API, set OPENAI_API_KEY; on another server, give --base-url."
        )
    return RemoteModel(server_at(home_url()), model, profile=profile)


def is_local(model: str) -> bool:
    """Whatever looks like a path is local even if it is missing, so that a typo sends no text away."""
    looks_like_path = "/" in model or "\\" in model or model.lower().endswith((".gguf", ".safetensors", ".bin"))
    return looks_like_path or os.path.exists(model)  # noqa: PTH110 (Path.exists raises on overlong names)
