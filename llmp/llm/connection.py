"""HTTP calls to an OpenAI-compatible server, each under a deadline."""

import ipaddress
import re
import threading
import time
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import openai

from llmp.errors import UnavailableError
from llmp.stopping import check_stop

Client = openai.OpenAI | openai.AsyncOpenAI

_SECONDS_TO_CONNECT = 10.0
_LONGEST_QUOTE = 300
_PLAIN_HEADERS = ("accept", "accept-encoding", "connection", "content-length", "content-type", "host")


class StatusError(UnavailableError):
    """The server answered with an error status. `detail` is its reason, safe to show."""

    def __init__(self, server: str, status: int, detail: str) -> None:
        super().__init__(f"{server} answered with error {status}: {detail}")
        self.status = status
        self.detail = detail


def new_client(base_url: str, key: str | None, *, retries: int = 2, sends_account: bool = False) -> openai.OpenAI:
    """The library takes an organisation, a project and headers from the environment. `sends_account` lets them out."""

    url = urlsplit(base_url)
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    login = b64encode(unquote(f"{url.username}:{url.password or ''}").encode()).decode()
    authorization = f"Basic {login}" if url.username else f"Bearer {key or 'none'}"

    def strip(request: Any) -> None:
        for name in set(request.headers).difference(_PLAIN_HEADERS):
            del request.headers[name]
        request.headers.update({"User-Agent": "llmp", "Authorization": authorization})

    try:
        return openai.OpenAI(
            base_url=url._replace(path=path, query="", fragment="").geturl(),
            default_query=dict(parse_qsl(url.query)),
            # The client insists on a key, and local servers ignore it.
            api_key=key or "none",
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(
                # A proxy must not see what was meant to stay on this machine.
                trust_env=not _is_loopback(url.hostname or ""),
                follow_redirects=False,
                event_hooks={"request": [] if sends_account else [strip]},
            ),
        )
    except Exception as error:  # The HTTP library has no one class for bad proxy and certificate settings.
        raise UnavailableError(
            f"The settings for proxies or certificates cannot be used ({type(error).__name__})."
        ) from None


class Connection:
    """Every failure is an UnavailableError that does not hold the key. `label` names the server in messages."""

    def __init__(self, client: Client, *, label: str, seconds: float) -> None:
        self.label = label
        self.root = str(client.base_url).rstrip("/").removesuffix("/v1")
        # The library's own retries would go on after the deadline, and after Ctrl-C.
        self._client, self._retries = client.with_options(max_retries=0), client.max_retries
        self._seconds = seconds

    def deadline(self) -> float:
        """When a job that starts now must end, retries included."""
        return time.monotonic() + self._seconds

    def get(self, path: str, deadline: float | None = None) -> Any:
        return self._call(lambda options: self._client.get(path, cast_to=object, options=options), deadline)

    def post(self, path: str, body: dict[str, Any], deadline: float | None = None) -> Any:
        return self._call(lambda options: self._client.post(path, body=body, cast_to=object, options=options), deadline)

    def quote(self, words: object) -> str:
        """A server's words as one short printable line, without the key or a part of it."""
        text, key = str(words), self._client.api_key or ""
        # A short key is a placeholder, and hiding it would garble words.
        text = re.sub(rf"{re.escape(key)}|{re.escape(key[:8])}\S*", "[key]", text) if len(key) > 4 else text
        text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."

    def _call(self, send: Callable[[Any], Any], deadline: float | None) -> Any:
        try:
            return self._with_retries(send, deadline or self.deadline())
        except TimeoutError:
            raise UnavailableError(f"{self.label} gave no reply within {self._seconds:g} seconds.") from None
        except openai.APIStatusError as error:
            reason = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            raise StatusError(self.label, error.status_code, self.quote(reason or "no reason given")) from None
        except openai.OpenAIError as error:
            raise UnavailableError(f"{self.label} cannot be reached: {self.quote(error.__cause__ or error)}") from None
        except ValueError:
            raise UnavailableError(f"{self.label} did not answer in JSON. Is it an OpenAI-compatible API?") from None

    def _with_retries(self, send: Callable[[Any], Any], deadline: float) -> Any:
        attempt = 0
        while True:
            check_stop()
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            outcome = self._begin(send, left + 1)
            if not _wait_until(deadline, outcome):
                raise TimeoutError
            pause = _pause_after(outcome.exception(), attempt)
            if pause is None or attempt >= self._retries or time.monotonic() + pause > deadline:
                return outcome.result()
            _wait_until(time.monotonic() + pause, Future())
            attempt += 1

    def _begin(self, send: Callable[[Any], Any], seconds: float) -> Future[Any]:
        """The client's timeout starts afresh with every byte, so a thread waits in our place."""
        outcome: Future[Any] = Future()

        def run() -> None:
            try:
                answer = send({"timeout": openai.Timeout(seconds, connect=_SECONDS_TO_CONNECT)})
                if isinstance(self._client, openai.AsyncOpenAI):
                    from llmp.async_bridge import wait_for

                    answer = wait_for(answer, seconds)
                outcome.set_result(answer)
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
        return outcome


def _wait_until(moment: float, outcome: Future[Any]) -> bool:
    """Whether the outcome came in time. The waits are short, because Windows does not deliver Ctrl-C during one."""
    while not wait([outcome], timeout=min(0.1, max(0, moment - time.monotonic()))).done:
        check_stop()
        if time.monotonic() >= moment:
            return False
    return True


def _pause_after(error: BaseException | None, attempt: int) -> float | None:
    """The seconds to wait before asking again, if that could help."""
    if isinstance(error, openai.APIStatusError):
        if error.status_code not in (408, 409, 429) and error.status_code < 500:
            return None
        for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            with suppress(KeyError, ValueError):
                return max(0.0, float(error.response.headers[header]) * unit)
    return 0.5 * 2**attempt if isinstance(error, openai.APIStatusError | openai.APIConnectionError) else None


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
