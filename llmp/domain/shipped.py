"""The domains that come with llmp. Its tests check them, so opening one needs less care."""

from contextlib import suppress
from pathlib import Path

from llmp.files import read_bytes, read_text, tidy

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the shipped domains inside the package; a checkout holds them beside it.
SHIPPED = _PACKAGE / "domains" if (_PACKAGE / "domains").is_dir() else _PACKAGE.parent / "domains"


def is_shipped(path: Path) -> bool:
    return path.is_relative_to(SHIPPED)


def read_domain_file(path: Path) -> str:
    """The shipped files are in UTF-8, so there is no encoding to detect."""
    if is_shipped(path):
        # In a checkout, a new domain may be saved among them in any way.
        with suppress(UnicodeDecodeError):
            return tidy(read_bytes(path).decode())
    return read_text(path)
