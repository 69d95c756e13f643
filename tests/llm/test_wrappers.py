from dataclasses import replace

import pytest

from benchmarks.reply_cache import CachedModel
from llmp.errors import InputError
from llmp.llm.protocol import Message, Reply, Request
from llmp.llm.usage import Usage

HELLO = Request(messages=(Message("user", "Zoë 厨房"),), max_tokens=5, schema={"type": "object"})


class Counter:
    def __init__(self, name="counter"):
        self.name, self.calls = name, 0

    def complete(self, request):
        self.calls += 1
        return Reply(text=f"{self.name} {self.calls}", prompt_tokens=3, completion_tokens=2, confidence=0.5)


def test_usage_counts_nested_time_once(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("llmp.llm.usage.time.perf_counter", lambda: now[0])

    class Slow(Counter):
        def complete(self, request):
            now[0] += 2
            return super().complete(request)

    usage = Usage()
    model = usage.meter(Slow(), "read")
    model.complete(HELLO)
    with usage.timing("read"):
        now[0] += 1
        model.complete(HELLO)
    with pytest.raises(KeyError), usage.timing("solve"):
        now[0] += 7
        raise KeyError
    assert usage.to_dict() == {
        "read": {"calls": 2, "prompt_tokens": 6, "completion_tokens": 4, "seconds": 5},
        "solve": {"calls": 0, "prompt_tokens": 0, "completion_tokens": 0, "seconds": 7},
    }


def test_cache_is_keyed_by_model_and_request(tmp_path):
    path, model = tmp_path / "new" / "replies.sqlite", Counter()
    first = CachedModel(model, path).complete(HELLO)
    assert CachedModel(model, path).complete(HELLO) == first
    assert CachedModel(model, path).complete(replace(HELLO, grammar="g")).text == "counter 2"
    assert CachedModel(Counter("other"), path).complete(HELLO).text == "other 1"


def test_cache_leaves_another_kind_of_file_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 50)
    with pytest.raises(InputError, match="cannot be used as a cache"):
        CachedModel(Counter(), path).complete(HELLO)
    assert path.read_text() == "my notes " * 50
