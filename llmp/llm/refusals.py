"""What a server means when it refuses a request, and what to ask for instead."""

import re
from typing import Any

from llmp.errors import UnavailableError
from llmp.llm.connection import StatusError

_OVERFLOW = re.compile(r"context[ _](length|size|window)|maximum context|prompt is too long|too many tokens", re.I)
_UNKNOWN_MODEL = re.compile(r"model.{0,100}(not found|not exist)|(unknown|invalid|no such) model", re.I)
_TOO_HIGH = re.compile(
    r"(max_(completion_)?tokens|output tokens).{0,80}(too large|less than|at most|range|exceed|>|<=)", re.I | re.S
)
_UNFINISHED = re.compile(r"could not finish the message", re.I)
_FEWEST_TOKENS_TO_ASK_FOR = 128


def explain_status(error: StatusError, server: str, model: str, advice: str) -> UnavailableError:
    if error.status == 401:
        # Servers quote parts of the key here, so their words are left out.
        return UnavailableError(f"{server} refused the API key. {advice}")
    if error.status == 403:
        return UnavailableError(f"{server} refused the request for {model}: {error.detail}")
    if error.status == 413 or (error.status != 429 and _OVERFLOW.search(error.detail)):
        return UnavailableError(f"The task is too long for the context of {model}: {error.detail}")
    if _UNKNOWN_MODEL.search(error.detail):
        return UnavailableError(f"{server} does not know the model {model}: {error.detail}")
    if error.status in (404, 405) or 300 <= error.status < 400:
        return UnavailableError(f"{error} (Check the model's name, and the base URL, which usually ends in /v1.)")
    return UnavailableError(str(error))


def lower_limit(error: StatusError, limit: int) -> int | None:
    """A token limit that may fit, where this one was more than the model writes or than its context has left."""
    if error.status not in (400, 422) or not (_TOO_HIGH.search(error.detail) or _OVERFLOW.search(error.detail)):
        return None
    context = re.search(r"context length is (\d+)", error.detail)
    prompt = re.search(r"(\d+) (?:in the messages|input tokens)", error.detail)
    cap = re.search(r"(?:at most|equal to|<=|> ?|\[1,) ?(\d+)", error.detail)
    stated = int(context[1]) - int(prompt[1]) if context and prompt else int(cap[1]) if cap else limit
    lower = stated if stated < limit else limit // 2
    return lower if lower >= _FEWEST_TOKENS_TO_ASK_FOR else None


def quirk_behind(error: StatusError, body: dict[str, Any]) -> str | None:
    """What to change next, if that could help."""
    # A limit that is merely too high must not move to a name that the server may ignore.
    if error.status not in (400, 422) or any(
        each.search(error.detail) for each in (_OVERFLOW, _UNKNOWN_MODEL, _TOO_HIGH)
    ):
        return None
    if _UNFINISHED.search(error.detail):
        return "reasons"
    for parameter in ("max_tokens", "temperature", "seed"):
        if parameter in body and parameter in error.detail.lower():
            return parameter
    return str(body["response_format"]["type"]) if "response_format" in body else None
