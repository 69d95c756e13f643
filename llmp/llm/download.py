"""Fetches a model's files from the Hugging Face hub into the hub's usual cache, which keeps only whole files."""

import errno
import logging
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE
from huggingface_hub.utils.tqdm import tqdm

from llmp.errors import LlmpError, UnavailableError
from llmp.llm.checkpoint import read_settings
from llmp.llm.convert import check_supported
from llmp.llm.percent import Percent

_NEEDED = re.compile(r"config\.json|tokenizer(_config)?\.json|chat_template\.jinja|model[\w-]*\.safetensors")
_SECONDS_FOR_A_LISTING = 30


def download(repository: str, progress: Callable[[str], None]) -> Path:
    """The folder that holds the files. A model that cannot be converted is refused before its weights are fetched."""
    # The library would write every retry to stderr.
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        return _download(repository, progress)
    except LlmpError:
        raise
    except Exception as error:  # The hub's transports share no class of error.
        raise _failure(repository, _cause(error)) from None
    finally:
        logger.setLevel(level)


def _download(repository: str, progress: Callable[[str], None]) -> Path:
    listing = hub.model_info(repository, timeout=_SECONDS_FOR_A_LISTING)
    names = [file.rfilename for file in listing.siblings or [] if _NEEDED.fullmatch(file.rfilename)]
    if "config.json" not in names or not any(name.endswith(".safetensors") for name in names):
        raise UnavailableError(
            f"{repository} has no safetensors model. If it has a GGUF file, fetch it and give its path."
        )

    def fetch(name: str, on_bytes: Callable[[int], None]) -> Path:
        return Path(hub.hf_hub_download(repository, name, revision=listing.sha, tqdm_class=_silent_bar(on_bytes)))

    config = fetch("config.json", lambda count: None)
    check_supported(read_settings(config), repository)
    files = [hub.hf_hub_download(repository, name, revision=listing.sha, dry_run=True) for name in names]
    total = sum(file.file_size or 0 for file in files if file.will_download)
    if total > shutil.disk_usage(config.parent).free:
        raise _failure(repository, f"it needs {_size(total)}, and {_no_room()}")
    if total:
        progress(f"Downloading {repository}: {_size(total)} (first use only)")
    percent, done = Percent("Downloading", progress), 0
    for file in files:
        fetch(file.filename, lambda count: percent.show((done + count) / max(total, 1)))  # noqa: B023
        done += (file.file_size or 0) if file.will_download else 0
    return config.parent


def _silent_bar(on_bytes: Callable[[int], None]) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, *args: Any, **settings: Any) -> None:
            super().__init__(*args, **settings | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_bytes(int(self.n))

    return Bar


def _cause(error: Exception) -> str:
    if getattr(error, "errno", None) == errno.ENOSPC:
        return _no_room()
    for link in (error, error.__cause__):
        status = getattr(getattr(link, "response", None), "status_code", None)
        if status in (401, 403, 404):
            return f"the hub refused with error {status}. Check the name; a private model needs HF_TOKEN"
        if status:
            return f"the hub answered with error {status}. Try again later"
    words = str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return f"{words.rstrip('.')}. Check the connection and try again, or give a GGUF file with --model"


def _no_room() -> str:
    return f"the disk is full. Free some space in {HF_HUB_CACHE}, or set HF_HOME to another folder"


def _failure(repository: str, cause: str) -> UnavailableError:
    return UnavailableError(f"The model {repository} could not be downloaded: {cause}.")


def _size(byte_count: int) -> str:
    return f"{byte_count / 1e9:.1f} GB" if byte_count >= 1e9 else f"{max(1, round(byte_count / 1e6))} MB"
