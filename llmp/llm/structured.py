"""Asks a model for JSON, and accepts only what pydantic has checked."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from llmp.errors import UnavailableError
from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model, Request
from llmp.llm.strict_schema import sparing_schema, strict_schema

if TYPE_CHECKING:
    from pydantic import BaseModel

Answer = TypeVar("Answer", bound="BaseModel")

_OBJECT_START = re.compile(r"""\{\s*(["'}]|\w+\s*:)""")
_MOST_FAULTS_SHOWN = 10


class _UnusableError(Exception):
    """The message tells the model what to mend."""


def ask_json(
    model: Model,
    messages: Sequence[Message],
    schema: type[Answer],
    *,
    max_tokens: int,
    attempts: int = 2,
    seed: int | None = None,
    fixed: int = 0,
) -> Answer:
    """Makes at most `attempts` calls, then raises UnavailableError. With a `seed`, the reply is sampled.

    A faulty reply goes back with its faults. A cut-off one is never read: the next call gets twice the tokens.
    A small model that is held to a grammar is not shown the schema, which would take it minutes to read, and is asked
    for fewer words instead. The first `fixed` messages are the same for every task.
    """
    full_schema, is_terse = schema.model_json_schema(), model.takes_grammar and not profile_of(model).strong
    conversation = tuple(messages) if is_terse else _with_format(messages, full_schema)
    aid, fault = (sparing_schema if is_terse else strict_schema)(full_schema), "it was not asked"
    for _ in range(attempts):
        request = Request(messages=conversation, max_tokens=max_tokens, schema=aid, fixed_messages=fixed)
        reply = model.complete(request.sampled(seed))
        if reply.cut_off:
            fault = f"its reply was cut off at {max_tokens} tokens"
            if is_terse:
                conversation += (Message("assistant", "..."), Message("user", "That was too long. Use fewer words."))
            else:
                max_tokens *= 2
            continue
        try:
            return _validated(_only_object(reply.text, full_schema), schema)
        except _UnusableError as error:
            fault = "".join(filter(str.isprintable, str(error)))[:1000]
        correction = f"That reply cannot be used: {fault}. Send the whole JSON object again, corrected."
        conversation = sent_back(model, conversation, reply.text or "(nothing)", correction)
    raise UnavailableError(f"The model {model.name} gave no usable answer: {fault}.")


def sent_back(model: Model, messages: Sequence[Message], reply: str, complaint: str) -> tuple[Message, ...]:
    """The conversation in which the model is to mend its reply.

    Ollama drops early messages from a full context, so the task stays in the last one. llama.cpp never does.
    """
    if model.takes_grammar:
        return (*messages, Message("assistant", reply), Message("user", complaint))
    return (*messages[:-1], Message("user", f"{messages[-1].text}\n\nYou replied:\n{reply}\n\n{complaint}"))


def _with_format(messages: Sequence[Message], schema: dict[str, Any]) -> tuple[Message, ...]:
    """Some servers ignore the schema, and others enforce it without showing it to the model."""
    text = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    instruction = f"Reply with one JSON object that fits this JSON schema, and nothing else:\n{text}"
    if messages and messages[0].role == "system":
        return (Message("system", f"{messages[0].text}\n\n{instruction}"), *messages[1:])
    return (Message("system", instruction), *messages)


def _only_object(text: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Skips fences and chatter, but never picks a part out of broken JSON, nor one of two different answers."""
    objects, position = [], 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise _UnusableError(f"the JSON is broken ({error})") from None
        if found != schema and found not in objects:
            objects.append(found)
    if len(objects) != 1:
        raise _UnusableError("the reply holds several JSON objects" if objects else "the reply holds no JSON object")
    return dict(objects[0])


def _validated(found: dict[str, Any], schema: type[Answer]) -> Answer:
    from pydantic import ValidationError

    try:
        answer = schema.model_validate_json(json.dumps(found))
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, f['loc'])) or 'the object'}: {f['msg']}" for f in error.errors()]
        raise _UnusableError("; ".join(faults[:_MOST_FAULTS_SHOWN])) from None
    # Where every field has a default, any object at all would pass as an empty answer.
    if found and not answer.model_fields_set:
        raise _UnusableError("the object has none of the schema's fields")
    return answer
