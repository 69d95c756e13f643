"""HTTP calls to an OpenAI-compatible server, each under a deadline."""

import ipaddress
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any
from urllib.parse import urlsplit

import openai

from llmp.errors import UnavailableError

_SECONDS_TO_CONNECT = 10.0
_LONGEST_QUOTE = 300


class StatusError(UnavailableError):
    """The server answered with an error status. `detail` is its reason, safe to show."""

    def __init__(self, server: str, status: int, detail: str) -> None:
        super().__init__(f"{server} answered with error {status}: {detail}")
        self.status = status
        self.detail = detail


class Connection:
    """Every failure is an UnavailableError that does not hold the key. `label` names the server in messages."""

    def __init__(self, base_url: str, key: str | None, *, label: str, seconds: float, retries: int = 2) -> None:
        self.label = label
        self.root = base_url.removesuffix("/v1")
        self._key = key
        self._seconds = seconds
        try:
            self._client = openai.OpenAI(
                base_url=base_url,
                # The client insists on a key, and local servers ignore it.
                api_key=key or "none",
                max_retries=retries,
                timeout=openai.Timeout(seconds + 1, connect=_SECONDS_TO_CONNECT),
                # A proxy must not see what was meant to stay on this machine.
                http_client=openai.DefaultHttpxClient(trust_env=not _is_loopback(base_url), follow_redirects=False),
            )
        except Exception as error:  # The HTTP library has no one class for bad proxy and certificate settings.
            raise UnavailableError(f"{label} cannot be reached: {self.quote(error)}") from None

    def deadline(self) -> float:
        """When a job that starts now must end, retries included."""
        return time.monotonic() + self._seconds

    def get(self, path: str, deadline: float | None = None) -> Any:
        return self._call(lambda: self._client.get(path, cast_to=object), deadline)

    def post(self, path: str, body: dict[str, Any], deadline: float | None = None) -> Any:
        return self._call(lambda: self._client.post(path, body=body, cast_to=object), deadline)

    def close(self) -> None:
        self._client.close()

    def quote(self, words: object) -> str:
        """A server's words as one short printable line, without the key."""
        # A key of a letter or two is a placeholder, and hiding it would garble every word.
        text = str(words).replace(self._key, "[key]") if self._key and len(self._key) > 3 else str(words)
        text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."

    def _call(self, send: Callable[[], Any], deadline: float | None) -> Any:
        try:
            return _finish_by(deadline or self.deadline(), send)
        except TimeoutError:
            raise UnavailableError(f"{self.label} gave no reply within {self._seconds:g} seconds.") from None
        except openai.APIStatusError as error:
            reason = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            raise StatusError(self.label, error.status_code, self.quote(reason or "no reason given")) from None
        except openai.APIError as error:
            raise UnavailableError(f"{self.label} cannot be reached: {self.quote(error.__cause__ or error)}") from None
        except ValueError:
            raise UnavailableError(f"{self.label} did not answer in JSON. Is it an OpenAI-compatible API?") from None


def _finish_by(deadline: float, send: Callable[[], Any]) -> Any:
    """The client's timeout starts afresh with every byte and every retry, so a thread waits in our place."""
    outcome: Future[Any] = Future()

    def run() -> None:
        try:
            outcome.set_result(send())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    # Short waits, because Windows does not deliver Ctrl-C during one.
    while not wait([outcome], timeout=0.1).done:
        if time.monotonic() > deadline:
            raise TimeoutError
    return outcome.result()


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
