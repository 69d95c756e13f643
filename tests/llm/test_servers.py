"""The client against loopback servers that imitate how real ones differ."""

import socket
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from llmp.errors import UnavailableError
from llmp.llm.protocol import Message, Reply, Request
from llmp.llm.remote import RemoteModel
from llmp.llm.servers import Server

KEY = "sk-secret-0123456789"
HELLO = Request(messages=(Message("user", "Hello"),), max_tokens=50)
WITH_SCHEMA = replace(HELLO, schema={"type": "object"})
AT_ONCE = {"retry-after-ms": "1"}


def completion(content="Hi", ending="stop", usage=None, **message):
    return 200, {"choices": [{"message": {"content": content, **message}, "finish_reason": ending}], "usage": usage}


def error(status, words, headers=()):
    return status, {"error": {"message": words}}, headers


@pytest.fixture
def connect(serve):
    """A model, and the list of bodies that it has sent."""
    models = []

    def start(chat, *, listed=("m",), owner="someone", name="m", seconds=20):
        bodies = []

        def respond(call):
            if call.path == "/v1/models":
                entries = [{"id": entry, "owned_by": owner} for entry in listed or ()]
                return (200, {"data": entries}) if listed is not None else error(404, "no such route")
            assert call.headers["Authorization"] == f"Bearer {KEY}"
            bodies.append(call.body)
            return chat(call.body) if callable(chat) else chat

        models.append(RemoteModel(Server(f"{serve(respond)}/v1/", KEY), name, seconds))
        return models[-1], bodies

    yield start
    for model in models:
        model.close()


def test_plain_call_sends_one_limit_and_counts_only_new_tokens(connect):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}}
    model, bodies = connect(completion(usage=usage), listed=None)
    assert model.complete(HELLO) == Reply(text="Hi", prompt_tokens=5, completion_tokens=2)
    assert set(bodies[0]) == {"model", "messages", "max_tokens", "temperature", "seed"}


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize(
    ("refused", "tried"),
    [
        (["json_object"], ["json_schema", "json_schema"]),
        (["json_schema"], ["json_schema", "json_object", "json_object"]),
        (["json_schema", "json_object"], ["json_schema", "json_object", None, None]),
    ],
)
def test_formats_step_down_and_are_remembered(connect, status, refused, tried):
    def format_of(body):
        return body.get("response_format", {}).get("type")

    def chat(body):
        lacks_the_word = format_of(body) == "json_object" and "JSON" not in str(body["messages"])
        return error(status, "unavailable") if format_of(body) in refused or lacks_the_word else completion("{}")

    model, bodies = connect(chat)
    assert model.complete(WITH_SCHEMA).text == model.complete(WITH_SCHEMA).text == "{}"
    assert list(map(format_of, bodies)) == tried


def test_an_unrelated_error_does_not_cost_the_schema(connect):
    model, bodies = connect(lambda body: error(400, "no credit") if len(bodies) <= 3 else completion())
    with pytest.raises(UnavailableError, match="no credit"):
        model.complete(WITH_SCHEMA)
    model.complete(WITH_SCHEMA)
    assert bodies[-1]["response_format"]["type"] == "json_schema"


def test_reasoning_model_gets_its_own_parameters_and_room_to_think(connect):
    def chat(body):
        for name in ("max_tokens", "temperature", "seed", "n"):
            if name in body:
                return error(400, f"Unsupported parameter: '{name}' is not supported with this model.")
        if body["max_completion_tokens"] < 1000:
            return completion("", "length", {"completion_tokens_details": {"reasoning_tokens": 50}})
        return completion()

    model, bodies = connect(chat)
    assert model.complete(WITH_SCHEMA).text == "Hi"
    bodies.clear()
    assert model.complete(WITH_SCHEMA).text == "Hi"
    assert [set(body) for body in bodies] == [{"model", "messages", "max_completion_tokens", "response_format"}]


@pytest.mark.parametrize(("owner", "aid"), [("llamacpp", "grammar"), ("vllm", "response_format")])
def test_only_llama_cpp_gets_a_grammar_and_never_with_a_schema(connect, owner, aid):
    model, bodies = connect(completion(), owner=owner)
    model.complete(replace(WITH_SCHEMA, grammar='root ::= "Hi"'))
    assert model.takes_grammar == (aid == "grammar")
    assert {"grammar", "response_format"} & set(bodies[0]) == {aid}


@pytest.mark.parametrize(
    "answer",
    [
        completion("<think>hm</think>\n{}"),
        completion("hm</think>more</think>{}"),
        completion("", reasoning_content="{}"),
        completion(None, reasoning="hm</think>{}"),
        completion("</think>", reasoning_content="{}"),
        completion("{}", reasoning_content="hm"),
        completion([{"type": "thinking"}, {"type": "text", "text": "{}"}]),
    ],
)
def test_reasoning_is_stripped(connect, answer):
    assert connect(answer)[0].complete(HELLO).text == "{}"


@pytest.mark.parametrize("answer", [completion(None, "length"), completion("", "length", reasoning_content="{}")])
def test_cut_off_reply_is_marked(connect, answer):
    assert connect(answer)[0].complete(HELLO) == Reply(text="", cut_off=True)


@pytest.mark.parametrize(("read", "is_cut"), [(2500, True), (4096, True), (4700, False), (0, False)])
def test_silently_cut_prompt(connect, read, is_cut):
    model, _ = connect(completion(usage={"prompt_tokens": read}))
    request = replace(HELLO, messages=(Message("user", "The crate is outside. " * 900),))
    if is_cut:
        with pytest.raises(UnavailableError, match=f"read only {read} tokens"):
            model.complete(request)
    else:
        assert model.complete(request).text == "Hi"


@pytest.mark.parametrize(
    ("answer", "words", "calls"),
    [
        (error(401, f"Incorrect API key: {KEY[:12]}***"), "refused the API key", 1),
        (error(403, f"{KEY[:12]}***: flagged by moderation"), "flagged by moderation", 1),
        (error(404, "The model `m` does not exist"), "does not know the model m", 1),
        (error(400, "Invalid model: m"), "does not know the model m", 1),
        ((404, b"404 page not found"), "usually ends in /v1", 1),
        (error(400, "maximum context length is 4096; lower max_tokens"), "too long for the context", 1),
        (error(429, "slow down", AT_ONCE), "429: slow down", 3),
        (error(500, f"bad header\n\x1b[2J Bearer {KEY}", AT_ONCE), "500: bad header", 3),
        (completion(None, refusal="I will not."), "refused to answer: I will not.", 1),
        (completion("", "content_filter"), "content filter", 1),
        ((200, b"<html>", {"Content-Type": "text/html"}), "other than a chat completion", 1),
        ((200, b"{broken"), "JSON", 1),
        ((200, {"choices": [], "echo": KEY}), "other than a chat completion", 1),
    ],
)
def test_failure_is_one_clear_line_without_the_key(connect, answer, words, calls):
    model, bodies = connect(answer)
    with pytest.raises(UnavailableError, match=words) as caught:
        model.complete(WITH_SCHEMA)
    assert KEY[:12] not in str(caught.value)
    assert str(caught.value).isprintable()
    assert len(bodies) == calls


@pytest.mark.parametrize("context", [2048, 4096])
def test_a_prompt_that_just_fills_a_usual_context_is_cut_only_if_it_cannot_grow(connect, context):
    def chat(body):
        return completion(usage={"prompt_tokens": min(len(body["messages"][0]["content"]) // 4, context)})

    model, request = connect(chat)[0], replace(HELLO, messages=(Message("user", "the boxes " * 819 + "up"),))
    if context == 2048:
        with pytest.raises(UnavailableError, match="read only 2048 tokens"):
            model.complete(request)
    else:
        assert model.complete(request) == Reply(text="Hi", prompt_tokens=2048)


@pytest.mark.parametrize(
    ("words", "sent"),
    [
        ("This model's maximum context length is 4096 tokens. However, you requested 9000 tokens "
         "(1000 in the messages, 8000 in the completion).", [8000, 3096]),
        ("'max_tokens' or 'max_completion_tokens' is too large: 8000. This model's maximum context length is 4096 "
         "tokens and your request has 1000 input tokens (8000 > 4096 - 1000).", [8000, 3096]),
        ("max_tokens is too large: 8000. This model supports at most 3096 completion tokens.", [8000, 3096]),
        ("Invalid max_tokens value, the valid range of max_tokens is [1, 3096]", [8000, 3096]),
        ("The request does not fit the context window.", [8000, 4000, 2000]),
    ],
)  # fmt: skip
def test_a_limit_that_does_not_fit_is_lowered(connect, words, sent):
    model, bodies = connect(lambda body: error(400, words) if body["max_tokens"] > 3096 else completion())
    assert model.complete(replace(HELLO, max_tokens=8000)).text == "Hi"
    assert [body["max_tokens"] for body in bodies] == sent


@pytest.mark.parametrize(
    "answer",
    [
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
        completion("H", "length", {"prompt_tokens": 5, "completion_tokens": 1, "total_tokens": 55}),
        (200, {"choices": [{"finish_reason": "length"}]}),
    ],
)
def test_a_limit_that_went_on_hidden_thinking_is_raised(connect, answer):
    assert connect(lambda body: answer if body["max_tokens"] < 1000 else completion())[0].complete(HELLO).text == "Hi"
    assert connect(answer)[0].complete(HELLO).cut_off


def test_nothing_is_sent_after_the_deadline(connect):
    def chat(body):
        time.sleep(1.3)
        return error(503, "busy", AT_ONCE)

    model, bodies = connect(chat, seconds=1)
    with pytest.raises(UnavailableError, match="no reply within"):
        model.complete(HELLO)
    time.sleep(0.8)
    assert len(bodies) == 1


def test_busy_server_is_asked_again(connect):
    model, bodies = connect(lambda body: error(503, "busy", AT_ONCE) if len(bodies) < 3 else completion())
    assert model.complete(HELLO).text == "Hi"


def test_deadline_holds_though_the_server_keeps_the_call_alive(serve):
    def respond(call):
        if call.command == "GET":
            return 200, {"data": []}
        call.send_response(200)
        call.end_headers()
        with suppress(OSError):
            for _ in range(100):
                call.wfile.write(b"\n")
                time.sleep(0.1)
        return None

    model = RemoteModel(Server(serve(respond)), "m", seconds=1)
    assert not model.takes_grammar
    start = time.monotonic()
    with pytest.raises(UnavailableError, match="no reply within 1 seconds"):
        model.complete(HELLO)
    assert time.monotonic() - start < 5
    model.close()


def test_dead_server_is_named_without_its_password():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}/v1"
        with pytest.raises(UnavailableError, match=f"at http://{address} cannot be reached"):
            RemoteModel(Server(f"http://me:password@{address}", KEY), "m").complete(HELLO)


def test_the_only_listed_model_needs_no_name(connect):
    model, bodies = connect(completion(), listed=["only"], name=None)
    model.complete(HELLO)
    assert bodies[0]["model"] == model.name == "only"
    with pytest.raises(UnavailableError, match=r"several models \(a, b\)"):
        connect(completion(), listed=["a", "b"], name=None)[0].complete(HELLO)


def test_loopback_bypasses_the_proxy(connect, serve, monkeypatch):
    proxy = serve(lambda call: completion("from the proxy"))
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, proxy)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert connect(completion())[0].complete(HELLO).text == "Hi"
