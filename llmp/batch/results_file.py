"""The file of results, which is also the record of what is done: a task is done when its line is whole."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from llmp.batch.jsonl import numbered_lines, parse_object
from llmp.errors import InputError

FORMAT = 2

Line = dict[str, Any]

_OPENING = b'{"format": '


def encode(line: Line) -> bytes:
    # A lone surrogate, as in a file's name that is not UTF-8, becomes JSON's own escape for it.
    return json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


@contextmanager
def open_results(
    path: Path, settings: Mapping[str, Any], keep: Callable[[Line], Line | None]
) -> Iterator[Callable[[Line], None]]:
    """Gives the function that adds a line. First, each line in the file is replaced by what `keep` makes of it."""
    from filelock import FileLock, Timeout

    real = Path(os.path.realpath(path))
    if not os.path.isdir(real.parent) or (os.path.exists(real) and not real.is_file()):  # noqa: PTH110, PTH112
        raise InputError(f"{path}: cannot be written: it is no ordinary file, or its folder does not exist")
    with ExitStack() as opened:
        with _explained(path):
            try:
                opened.enter_context(FileLock(real.with_name(f".{real.name}.lock"), timeout=0))
            except Timeout:
                raise InputError(f"{path}: another batch is writing to this file") from None
            if real.exists():
                _sift(path, real, settings, keep)
            file = opened.enter_context(real.open("ab", buffering=0))

        def add(line: Line) -> None:
            data = encode(line)
            with _explained(path):
                while data:
                    data = data[file.write(data) :]

        yield add


def _sift(path: Path, real: Path, settings: Mapping[str, Any], keep: Callable[[Line], Line | None]) -> None:
    """The file is replaced in one step, and only once all of it is known to be this batch's."""
    draft = real.with_name(f".{real.name}.new")
    try:
        with draft.open("wb") as file:
            shutil.copymode(real, draft)
            _copy_kept(path, file, settings, keep)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)


def _copy_kept(path: Path, file: IO[bytes], settings: Mapping[str, Any], keep: Callable[[Line], Line | None]) -> None:
    torn: InputError | None = None
    advice = "so the file is left as it is. Give another --output"
    for number, text in numbered_lines(path):
        if torn:
            raise torn
        foreign = InputError(f"{path}:{number}: this is not a result of llmp batch, {advice}.")
        try:
            line = parse_object(text, str(path))
        except InputError:
            # A kill can cut the last line short, even within a letter.
            if not (
                _OPENING.startswith(text[: len(_OPENING)].encode())
                if isinstance(text, str)
                else _opens_as_results(path)
            ):
                raise foreign from None
            torn = foreign
            continue
        if isinstance(line.get("format"), int) and line["format"] > FORMAT:
            raise InputError(f"{path}: format {line['format']} needs a newer llmp; this one reads format {FORMAT}")
        shape = {"id": str, "fingerprint": str, "status": str, "settings": dict}
        if not all(isinstance(line.get(key), kind) for key, kind in shape.items()):
            raise foreign
        for key, now in settings.items():
            if (then := line["settings"].get(key)) != now:
                differs = f"{key} = {json.dumps(then)}, not {json.dumps(now)}"
                raise InputError(f"{path}:{number}: this result was made with {differs}, {advice}.")
        if kept := keep(line):
            file.write(encode(kept))


def _opens_as_results(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
