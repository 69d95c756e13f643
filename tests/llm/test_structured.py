import json
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, create_model

from llmp.errors import UnavailableError
from llmp.llm.protocol import Message, Reply
from llmp.llm.strict_schema import strict_schema
from llmp.llm.structured import ask_json


class Crate(BaseModel):
    title: str = ""
    count: int = 0


class Scripted:
    name, takes_grammar = "scripted", False

    def __init__(self, *replies):
        self.replies = [reply if isinstance(reply, Reply) else Reply(text=reply) for reply in replies]
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        return self.replies.pop(0)


def ask(model, **options):
    return ask_json(model, [Message("system", "Count."), Message("user", "Two.")], Crate, max_tokens=40, **options)


@given(st.text('a "{}\\\n`厨'), st.sampled_from(["@", "```json\n@\n```", "Sure, {item} is:\n@\nDone }", "@ Again: @"]))
def test_fences_and_chatter_are_skipped(title, wrapping):
    reply = wrapping.replace("@", json.dumps({"title": title, "count": 2}, ensure_ascii=False))
    assert ask(Scripted(reply)) == Crate(title=title, count=2)


def test_the_format_is_in_the_prompt_and_faults_go_back():
    model = Scripted('{"count": "many"}', '{"count": 2}')
    assert ask(model).count == 2
    first, second = model.requests
    assert '"count"' in first.messages[0].text
    # A server may drop every message but the first and the last.
    for words in ("Two.", '{"count": "many"}', "count: Input should be a valid integer"):
        assert words in second.messages[-1].text


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("", "no JSON object"),
        (json.dumps(Crate.model_json_schema()), "no JSON object"),
        ('{"all": [{"count": 1}, ', "broken"),
        ('{all: [{"count": 1}]}', "broken"),
        ('{"a":' * 5000, "broken"),
        ('{"count": 1} or {"count": 2}', "several"),
        ('{"result": {"count": 1}}', "none of the schema's fields"),
        (Reply(text='{"count": 1}', cut_off=True), "cut off at 80 tokens"),
    ],
    ids=range(8),
)
def test_a_doubtful_reply_is_never_accepted(reply, fault):
    with pytest.raises(UnavailableError, match=fault):
        ask(Scripted(reply, reply))


def test_schema_is_made_strict():
    class Load(BaseModel):
        crate: Crate = Field(default=Crate(), description="A reference may have nothing beside it.")
        pair: tuple[int, str]
        kind: Literal["box"] | None = None

    schema = strict_schema(Load.model_json_schema())
    assert schema["properties"] == {
        "crate": {"$ref": "#/$defs/Crate"},
        "pair": {"type": "array", "items": {"anyOf": [{"type": "integer"}, {"type": "string"}]}},
        "kind": {"anyOf": [{"type": "string", "enum": ["box"]}, {"type": "null"}]},
    }
    assert schema["$defs"]["Crate"] == {
        "type": "object",
        "properties": {"title": {"type": "string"}, "count": {"type": "integer"}},
        "required": ["title", "count"],
        "additionalProperties": False,
    }


def test_the_largest_enums_are_dropped():
    fields = {f"of{size}": (Literal[tuple(map(str, range(size)))], ...) for size in (700, 2, 400)}
    properties = strict_schema(create_model("Names", **fields).model_json_schema())["properties"]
    assert {name for name, field in properties.items() if "enum" in field} == {"of2", "of400"}


def test_free_keys_go_without_a_schema():
    assert strict_schema(create_model("Free", counts=(dict[str, int], ...)).model_json_schema()) is None
