"""Read a JSONL file a line at a time, as people save it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from llmp.errors import InputError
from llmp.files import MAX_FILE_BYTES, decode, read_text

_STRAIGHT = str.maketrans("“”\u00a0", '"" ')


def numbered_lines(path: Path) -> Iterator[tuple[int, str | InputError]]:
    """Each line that is not blank, or why it is no text. Only UTF-16 and UTF-32 are held in memory as a whole."""
    try:
        with path.open("rb") as file:
            is_wide = b"\0" in file.read(8)
            file.seek(0)
            number = 0
            while data := file.readline(MAX_FILE_BYTES + 1):
                try:
                    text = read_text(path) if is_wide else decode(data, f"{path}, line {number + 1}")
                except InputError as error:
                    if is_wide or len(data) > MAX_FILE_BYTES:
                        raise
                    yield (number := number + 1), error
                    continue
                for line in text.removesuffix("\n").split("\n"):
                    number += 1
                    if line.strip():
                        yield number, line
                if is_wide:
                    return
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None


def parse_object(line: str | InputError, place: str) -> dict[str, Any]:
    if isinstance(line, InputError):
        raise line
    try:
        data = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        try:
            # An editor that curls quotes curls all of them.
            data = json.loads(line.translate(_STRAIGHT), strict=False)
        except (ValueError, RecursionError):
            cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
            raise InputError(f"{place}: this is not JSON ({cause}); write one whole object on each line") from None
    if not isinstance(data, dict):
        raise InputError(f"{place}: write one JSON object on each line, not a list or a bare value")
    return data
