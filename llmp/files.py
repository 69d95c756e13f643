"""Read text files as people really save them."""

import codecs
import unicodedata
from pathlib import Path

from llmp.errors import InputError

MAX_FILE_BYTES = 50_000_000

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_text(path: str | Path) -> str:
    """The file's text with plain line ends, whatever its encoding."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder, not a file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    return decode(data, str(path))


def decode(data: bytes, source: str) -> str:
    """Text from bytes. `source` names them in errors."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{source}: larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise InputError(f"{source}: this is a binary file, not text") from None
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}:{line}: this is not UTF-8 or UTF-16 text; save the file as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{source}: this is a binary file, not text")
    return tidy(text)


def tidy(text: str) -> str:
    """Drop byte order marks, and settle on one line end and one way to write each accented letter."""
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:400]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[offset::2].count(0) > len(head) // 4 and not head[1 - offset :: 2].count(0):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # Western text has a few lone high bytes. Runs of them mean another script, which a guess would garble.
        high = [index for index, byte in enumerate(data[:100_000]) if byte > 127]
        in_runs = sum(later - earlier == 2 for earlier, later in zip(high, high[2:], strict=False))
        if in_runs <= len(high) // 10:
            return "cp1252"
    return "utf-8"
