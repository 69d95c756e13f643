"""Which model the user's options and environment mean."""

import os
from collections.abc import Callable

from llmp.errors import InputError, UnavailableError
from llmp.llm.embedded import EmbeddedModel
from llmp.llm.profile import stated_profile
from llmp.llm.protocol import Model
from llmp.llm.remote import RemoteModel

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
_OPENAI_API = "https://api.openai.com/v1"


def open_model(
    model: str | None = None,
    base_url: str | None = None,
    progress: Callable[[str], None] | None = None,
    *,
    strength: str | None = None,
) -> Model:
    """Nothing is downloaded, started or contacted until the model is used. The caller closes it.

    Text leaves the machine only if a server or a hosted model is named. `progress` gets lines for the user.
    `strength`, "strong" or "small", overrides what llmp makes of the model's size.
    """
    model = _setting(model, "LLMP_MODEL")
    base_url = _setting(base_url, "LLMP_BASE_URL")
    profile = stated_profile(_setting(strength, "LLMP_STRENGTH"))
    key = _setting(None, "OPENAI_API_KEY")
    if base_url:
        return RemoteModel(base_url, model, key, profile=profile)
    if model and "://" in model:
        raise InputError("The model's name is a web address. Give a server's address with --base-url.")
    if model is None or _is_local(model):
        return EmbeddedModel(model or DEFAULT_MODEL, progress or (lambda line: None), profile)
    if key is None:
        raise UnavailableError(
            f"{model} is not a GGUF file, a model's folder or a Hugging Face repository (owner/name). "
            "To use it on OpenAI's API, set OPENAI_API_KEY; on another server, give --base-url."
        )
    return RemoteModel(_OPENAI_API, model, key, profile=profile)


def _setting(given: str | None, variable: str) -> str | None:
    return (given or "").strip() or os.environ.get(variable, "").strip() or None


def _is_local(model: str) -> bool:
    """Whatever looks like a path is local even if it is missing, so that a typo sends no text away."""
    looks_like_path = "/" in model or "\\" in model or model.lower().endswith((".gguf", ".safetensors", ".bin"))
    return looks_like_path or os.path.exists(model)  # noqa: PTH110 (Path.exists raises on overlong names)
