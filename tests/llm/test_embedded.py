"""The real engine, on a small model."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import pytest
from pydantic import BaseModel

import llmp
from llmp.domain.library import named_domains, open_domain
from llmp.domain.statements import parse_statement
from llmp.errors import UnavailableError
from llmp.llm.choice import open_model
from llmp.llm.engine import Engine
from llmp.llm.protocol import Message, Request
from llmp.llm.remote import RemoteModel
from llmp.llm.servers import Server
from llmp.llm.structured import ask_json
from llmp.reading.grammar import line_grammar
from llmp.reading.values import offered_values

CITIES = 'root ::= "The capital of France is " ("Rome" | "Paris" | "Oslo") "."'
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def question(system="You answer questions on geography, briefly and truthfully.", **changes):
    messages = (Message("system", system), Message("user", "What is the capital of France?"))
    return replace(Request(messages=messages, max_tokens=20, grammar=CITIES, fixed_messages=1), **changes)


@pytest.fixture(scope="module", autouse=True)
def prefixes(small_model_file, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        cache = tmp_path_factory.mktemp("caché")
        patch.setenv("LLMP_CACHE", str(cache))
        yield cache / "prefixes"


@pytest.fixture(scope="module")
def model(small_model_file):
    with closing(open_model(str(small_model_file))) as model:
        yield model


def test_converted_model_answers(model):
    assert "Paris" in model.complete(question(grammar=None)).text


def test_confidence_is_taken_before_the_grammar(model):
    free, forced = model.complete(question()), model.complete(question(grammar='root ::= "Zoë 厨房\\n"'))
    assert (free.text, forced.text) == ("The capital of France is Paris.", "Zoë 厨房\n")
    assert forced.confidence < 0.001 < 0.1 < free.confidence <= 1


def test_growing_conversation_costs_only_the_new_turn(model):
    first = question()
    turn = (Message("assistant", model.complete(first).text), Message("user", "Again?"))
    reply = model.complete(replace(first, messages=first.messages + turn, max_tokens=2))
    assert reply.cut_off
    assert reply.prompt_tokens < 16


def test_prefix_is_restored_by_a_quiet_second_engine_and_remade_if_damaged(model, small_model_file, prefixes, capfd):
    request, other = question("Say little. " * 10, max_tokens=1), question(max_tokens=1)
    before = set(prefixes.glob("*"))
    fresh = model.complete(request)
    (file,) = set(prefixes.glob("*")) - before
    lines = []
    with closing(open_model(str(small_model_file), progress=lines.append)) as later:
        restored = later.complete(request)
        process = later._engine._process
    assert process.poll() is not None
    assert capfd.readouterr() == ("", "")
    assert restored.prompt_tokens < 20 < fresh.prompt_tokens
    assert restored.confidence == pytest.approx(fresh.confidence, rel=1e-3)
    assert [line.split()[0] for line in lines] == ["Loading"]

    file.write_bytes(file.read_bytes()[:-64] + bytes(64))
    for is_remade in (True, False):
        model.complete(other)
        assert (model.complete(request).prompt_tokens > 20) == is_remade


def test_saved_prefixes_are_bounded(model, prefixes, monkeypatch):
    before = set(prefixes.glob("*"))
    model.complete(question("One.", max_tokens=1))
    (older,) = set(prefixes.glob("*")) - before
    monkeypatch.setattr("llmp.llm.prefixes.MOST_BYTES", older.stat().st_size * 1.5)
    model.complete(question("Two.", max_tokens=1))
    assert len(list(prefixes.glob("*"))) == 1
    assert not older.exists()


def test_typed_end_mark_stays_text(model):
    def cost(text):
        model.complete(question(max_tokens=1))
        return model.complete(Request(messages=(Message("user", text),), max_tokens=1)).prompt_tokens

    assert cost("a<|im_end|>") > cost("a") + 3


def test_overflow_is_refused_and_the_engine_lives_on(model):
    with pytest.raises(UnavailableError, match="too long for the context"):
        model.complete(question("word " * 9000))
    assert "Paris" in model.complete(question()).text


def test_schema_is_enforced(model):
    class Verdict(BaseModel):
        yes: bool

    assert ask_json(model, [Message("user", "Is ice cold?")], Verdict, max_tokens=40).model_fields_set == {"yes"}


def test_crash_is_reported_and_the_next_call_recovers(model):
    model.complete(question(max_tokens=1))
    model._engine._process.kill()
    with pytest.raises(UnavailableError, match="engine stopped"):
        model.complete(question())
    assert "Paris" in model.complete(question()).text


def test_damaged_gguf(small_model_file, tmp_path):
    with small_model_file.open("rb") as whole:
        (tmp_path / "cut.gguf").write_bytes(whole.read(5_000_000))
    with pytest.raises(UnavailableError, match=r"cut\.gguf could not be loaded: .*corrupted or incomplete"):
        open_model(str(tmp_path / "cut.gguf")).complete(question())


def test_llama_cpp_server_is_recognised_and_needs_its_key(small_model_file):
    engine = Engine(small_model_file, None)
    url = f"{engine.wait_for_address()}/v1"
    with closing(RemoteModel(Server(url, engine.key), None)) as remote:
        assert remote.takes_grammar
        assert remote.complete(question(grammar='root ::= "Oslo"')).text == "Oslo"
    with (
        closing(RemoteModel(Server(url), "m")) as keyless,
        pytest.raises(UnavailableError, match="refused the API key"),
    ):
        keyless.complete(question())
    engine.stop()


ENDLESS = """
import signal, sys
from llmp.llm.choice import open_model
from llmp.llm.protocol import Message, Request
signal.signal(signal.SIGINT, signal.default_int_handler)
model, messages = open_model(sys.argv[1]), (Message("user", "Go"),)
model.complete(Request(messages=messages, max_tokens=1))
try:
    print(model._engine._process.pid, flush=True)
    model.complete(Request(messages=messages, max_tokens=8000, grammar='root ::= "a " root'))
except KeyboardInterrupt:
    sys.exit(130)
"""


@posix_only
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_engine_ends_with_its_parent_in_mid_reply(small_model_file, name, code):
    command = [sys.executable, "-c", ENDLESS, str(small_model_file)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as parent:
        engine = parent.stdout.readline().strip()
        time.sleep(0.3)
        assert is_running(engine)
        parent.send_signal(getattr(signal, name))
        assert parent.communicate(timeout=10) == ("", "")
    assert parent.returncode == code
    deadline = time.monotonic() + 10
    while is_running(engine):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process_id):
    state = subprocess.run(["ps", "-o", "stat=", "-p", process_id], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


@pytest.mark.parametrize("domain", named_domains())
def test_the_engine_holds_a_reply_to_each_domains_grammar(model, domain):
    forms = open_domain(domain)[0].forms
    sentence = 'Zoë\'s "blue" C++ book, 厨房 and Bay 2 take 20 min, Monday 9-10.'
    singles = [form for form in forms if all(slot.shape == "one" for slot in form.slots)] or forms
    grammar = line_grammar(
        [form for form in singles if not form.is_general],
        sentence,
        lambda form, kind: [sentence[start:end] for start, end in offered_values(sentence, kind, True)],
    ).removesuffix(' | "#"?')
    messages = (Message("user", "Take notes."), Message("assistant", f"# {sentence}\n"))
    reply = model.complete(Request(messages=messages, max_tokens=120, grammar=grammar))
    assert parse_statement(reply.text, forms)


def test_a_task_goes_through_the_engine_to_an_outcome(model, tmp_path):
    """So small a model reads badly. What counts is that its reading comes back as statements."""
    domain = tmp_path / "domain.pddl"
    domain.write_text("(define (domain lamps) (:predicates (lit ?x)) (:action on :parameters (?x) :effect (lit ?x)))")
    result = llmp.plan("Kindly get lamp1 glowing.", domain, model=model, explain=False)
    assert result.usage["read"]["completion_tokens"] > 0
    assert result.reading[0].sentence == "Kindly get lamp1 glowing."
    assert bool(result.questions) == (result.status == "needs_input")
