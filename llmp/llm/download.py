"""Fetches a model's files from the Hugging Face hub into the hub's usual cache, which keeps only whole files."""

import errno
import hashlib
import logging
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE, HF_HUB_OFFLINE
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils.tqdm import tqdm

from llmp.errors import LlmpError, UnavailableError
from llmp.llm.checkpoint import read_settings
from llmp.llm.convert import check_supported
from llmp.llm.percent import Percent

_NEEDED = re.compile(r"config\.json|tokenizer(_config)?\.json|chat_template\.jinja|model[\w-]*\.safetensors")
_SECONDS_FOR_A_LISTING = 30
_USUAL_QUANTISATIONS = ("q4_k_m", "q4_0", "mxfp4", "q8_0")
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")


@dataclass(frozen=True)
class Pin:
    """A revision, and the SHA-256 of its large files, by which it is known where a hub names it otherwise."""

    revision: str
    digests: Mapping[str, str]


PINS = {
    "HuggingFaceTB/SmolLM3-3B": Pin(
        "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        {
            "config.json": "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1",
            "tokenizer.json": "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
            "model-00001-of-00002.safetensors": "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
            "model-00002-of-00002.safetensors": "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        },
    )
}


def download(name: str, progress: Callable[[str], None]) -> Path:
    """A GGUF file, or else the folder that holds the model. `name` is `owner/name`, with `:Q8_0` to pick a GGUF file.

    A model that cannot be converted is refused before its weights are fetched.
    """
    repository, _, tag = name.partition(":")
    # The library would write every retry to stderr.
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        path = _cached(repository, tag) if HF_HUB_OFFLINE else _download(repository, tag, progress)
        _check_pin(repository, path)
        return path
    except LlmpError:
        raise
    except Exception as error:  # The hub's transports share no class of error.
        raise _failure(repository, _cause(error)) from None
    finally:
        logger.setLevel(level)


def _download(repository: str, tag: str, progress: Callable[[str], None]) -> Path:
    listing = _listing(repository)
    names = _wanted(repository, tag, [file.rfilename for file in listing.siblings or []])

    def fetch(name: str, on_bytes: Callable[[int], None]) -> Path:
        return Path(hub.hf_hub_download(repository, name, revision=listing.sha, tqdm_class=_silent_bar(on_bytes)))

    if "config.json" in names:
        check_supported(read_settings(fetch("config.json", lambda count: None)), repository)
    files = [hub.hf_hub_download(repository, name, revision=listing.sha, dry_run=True) for name in names]
    total = sum(file.file_size or 0 for file in files if file.will_download)
    Path(HF_HUB_CACHE).mkdir(parents=True, exist_ok=True)
    if total > shutil.disk_usage(HF_HUB_CACHE).free:
        raise _failure(repository, f"it needs {_size(total)}, and {_no_room()}")
    if total:
        progress(f"Downloading {repository}: {_size(total)} (first use only)")
    percent, done, paths = Percent("Downloading", progress), 0, []
    for file in files:
        paths.append(fetch(file.filename, lambda count: percent.show((done + count) / max(total, 1))))  # noqa: B023
        done += (file.file_size or 0) if file.will_download else 0
    return paths[0].parent if "config.json" in names else paths[0]


def _listing(repository: str) -> hub.ModelInfo:
    if pin := PINS.get(repository):
        try:
            return hub.model_info(repository, revision=pin.revision, timeout=_SECONDS_FOR_A_LISTING)
        except HfHubHTTPError as error:
            # A mirror, or a squashed history, has the same files under another revision.
            if error.response.status_code != 404:
                raise
    return hub.model_info(repository, timeout=_SECONDS_FOR_A_LISTING)


def _check_pin(repository: str, folder: Path) -> None:
    pin = PINS.get(repository)
    for name, digest in pin.digests.items() if pin and folder.name != pin.revision else ():
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise _failure(
                    repository, f"its {name} is not the one that llmp knows. To use it, give --model {folder}"
                )


def _cached(repository: str, tag: str) -> Path:
    """The pinned revision, or else the newest in the hub's cache."""
    snapshots = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots").glob("*")
    pinned = PINS[repository].revision if repository in PINS else None
    for folder in sorted(snapshots, key=lambda each: (each.name != pinned, -each.stat().st_mtime)):
        with suppress(UnavailableError):
            names = _wanted(repository, tag, [file.relative_to(folder).as_posix() for file in folder.rglob("*")])
            return folder if "config.json" in names else folder / names[0]
    raise _failure(repository, "it is not in the cache, and HF_HUB_OFFLINE is set")


def _wanted(repository: str, tag: str, offered: Sequence[str]) -> list[str]:
    """The files of the safetensors model, or else those of one GGUF model, with its first shard first."""
    names = [name for name in offered if _NEEDED.fullmatch(name)]
    if not tag and "config.json" in names and any(name.endswith(".safetensors") for name in names):
        return names
    models: dict[str, list[str]] = {}
    for name in sorted(offered):
        # A projector for images is no model by itself.
        if name.endswith(".gguf") and "mmproj" not in name.lower():
            models.setdefault(_SHARD.sub("", name), []).append(name)
    for word in [tag.lower().removesuffix(".gguf")] if tag else _USUAL_QUANTISATIONS:
        if found := [name for name in models if re.search(rf"(^|[-_./]){re.escape(word)}\.gguf$", name.lower())]:
            return models[min(found, key=len)]
    if len(models) == 1 and not tag:
        return models.popitem()[1]
    if not models:
        raise UnavailableError(f"{repository} has no {'GGUF file' if tag else 'safetensors model and no GGUF file'}.")
    raise UnavailableError(
        f"Name a file of {repository} after a colon, or the end of its name: {', '.join(list(models)[:12])}."
    )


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
