"""From a model's name to a GGUF file, which is made on first use where there is none."""

import errno
import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from llmp.errors import InputError, UnavailableError
from llmp.folders import cache_folder
from llmp.llm.percent import Percent

# Raise this whenever the converter's output changes.
_FORMAT = 1
_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/\w[\w.-]{0,95}(:[\w.-]{1,95})?", re.ASCII)


def gguf_file_for(name: str, progress: Callable[[str], None]) -> Path:
    """A converted file exists only when it is whole, and finding it takes no network call."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    try:
        if path.is_file():
            return _checked(path.resolve())
        if path.is_dir():
            files = sorted((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in path.glob("[!.]*") if f.is_file())
            digest = hashlib.sha256(repr((path.resolve(), files)).encode()).hexdigest()[:12]
            return _converted(f"{path.resolve().name}-{digest}", lambda: path, progress)
        if name.partition(":")[0].lower().endswith(".gguf") or not _REPOSITORY.fullmatch(name):
            raise InputError(f"The model {name} does not exist.")
        return _converted(re.sub("[/:]", "--", name), lambda: _download(name, progress), progress)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise UnavailableError(
                f"The disk is full, so {name} could not be converted. "
                f"Free some space in {cache_folder()}, or set LLMP_CACHE to another folder."
            ) from None
        raise UnavailableError(f"The model {name} could not be prepared: {error}.") from None


def _checked(path: Path) -> Path:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise InputError(f"{path} is not a GGUF file. For a safetensors model, give its folder.")
    return path


def _download(repository: str, progress: Callable[[str], None]) -> Path:
    from llmp.llm.download import download

    return download(repository, progress)


def _converted(stem: str, fetch: Callable[[], Path], progress: Callable[[str], None]) -> Path:
    file = (cache_folder() / "models" / f"{stem}.v{_FORMAT}.gguf").absolute()
    # A GGUF file stays in the hub's cache, beside any other shards, and this note says where.
    note = file.with_suffix(".path")
    if file.is_file():
        return file
    if note.is_file() and (fetched := Path(note.read_text(encoding="utf-8"))).is_file():
        return fetched
    import filelock

    file.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(file.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        progress("Waiting for another llmp that is preparing this model")
        lock.acquire()
    try:
        if file.is_file():
            return file
        if (fetched := fetch()).is_file():
            note.write_text(str(_checked(fetched.absolute())), encoding="utf-8")
            return fetched
        _convert(fetched, file, progress)
    finally:
        lock.release()
    return file


def _convert(folder: Path, file: Path, progress: Callable[[str], None]) -> None:
    from llmp.llm.convert import convert

    progress(f"Converting the model to {file} (first use only)")
    # The lock makes this name ours, and what a killed process left under it is overwritten.
    partial = file.with_suffix(".partial")
    try:
        convert(folder, partial, Percent("Converting", progress).show)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
