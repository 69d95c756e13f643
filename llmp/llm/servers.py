"""A server's address, and which of the user's credentials were set for it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from llmp.errors import InputError

_OPENAI_API = "https://api.openai.com/v1"
_ISSUED_BY_OPENAI = re.compile(r"^sk-(proj|svcacct|admin)-|T3BlbkFJ")


@dataclass(frozen=True)
class Server:
    """`is_home` marks the one for which the `OPENAI_` variables were set. `advice` is for a key that it refuses."""

    url: str = field(repr=False)
    key: str | None = field(default=None, repr=False)
    is_home: bool = False
    advice: str = "Set OPENAI_API_KEY to a key that it accepts."


def setting(given: str | None, variable: str) -> str | None:
    return (given or "").strip() or os.environ.get(variable, "").strip() or None


def home_url() -> str:
    return setting(None, "OPENAI_BASE_URL") or _OPENAI_API


def server_at(url: str) -> Server:
    origin, key = _origin(url), setting(None, "OPENAI_API_KEY")
    if key and not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds characters that no key has. Copy the key again.")
    if is_home := origin == _origin(home_url()):
        return Server(url, key, is_home)
    named = setting(None, "OPENAI_BASE_URL") or setting(None, "LLMP_BASE_URL")
    # With no address beside it, a key is for the server that the user names, unless it is plainly OpenAI's.
    if key and (_ISSUED_BY_OPENAI.search(key) or (named and _origin(named) != origin)):
        return Server(
            url,
            advice="OPENAI_API_KEY was set for another server, and was not sent. If it is for this one, "
            "set OPENAI_BASE_URL to this address.",
        )
    return Server(url, key)


def public_address(url: str) -> str:
    """The URL without the parts that may hold a secret."""
    _origin(url)
    parts = urlsplit(url)
    query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] == "api-version"])
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()


def _origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and url.isprintable()
            and " " not in url
        ):
            return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        pass
    raise InputError("The base URL must be a web address, such as http://localhost:11434/v1.")
