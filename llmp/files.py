"""Read text files as people really save them."""

import unicodedata
from pathlib import Path

from llmp.errors import InputError

MAX_FILE_BYTES = 50_000_000

# Unicode, and the code pages in which Windows saves text. With rarer ones, a short Western file is often misread.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949"),
)


def read_text(path: str | Path) -> str:
    """The file's text with plain line ends, whatever its encoding."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: str | Path) -> bytes:
    """At most one byte past the limit."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder, not a file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def decode(data: bytes, source: str) -> str:
    """Text from bytes. `source` names them in errors."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{source}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    # Loading chardet takes as long as a small solve, and plain ASCII has nothing to detect.
    if data.isascii() and b"\0" not in data:
        return tidy(data.decode())
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)["encoding"]
    if encoding is None:
        raise InputError(f"{source}: this is a binary file, not text")
    try:
        return tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}:{line}: this is not {encoding} like the rest; save the file as UTF-8") from None


def tidy(text: str) -> str:
    """Drop byte order marks, and settle on one line end and one way to write each accented letter."""
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))
