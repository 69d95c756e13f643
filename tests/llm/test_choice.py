import os
import subprocess
import sys

import pytest

from llmp.errors import InputError, UnavailableError
from llmp.llm.choice import open_model
from llmp.llm.embedded import EmbeddedModel
from llmp.llm.profile import profile_of
from llmp.llm.remote import RemoteModel
from llmp.llm.usage import Usage


@pytest.mark.parametrize("name", [None, "", "typo.GGUF", "./missing", "C:\\models\\m", "owner/name", "folder"])
def test_a_key_alone_sends_nothing_away(name, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    model = open_model(name)
    assert isinstance(model, EmbeddedModel)
    assert model.name == (name or "HuggingFaceTB/SmolLM3-3B")


def test_a_bare_name_is_hosted_and_needs_a_key(monkeypatch):
    with pytest.raises(UnavailableError, match="set OPENAI_API_KEY"):
        open_model("some-model")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\r\n")
    assert isinstance(open_model("some-model"), RemoteModel)
    monkeypatch.setenv("OPENAI_API_KEY", "“sk-secret”")
    with pytest.raises(InputError, match="Copy the key again"):
        open_model("some-model")


def test_arguments_come_before_the_environment(monkeypatch, serve):
    monkeypatch.setenv("LLMP_BASE_URL", serve(lambda call: (200, {"data": [{"id": "first"}]})))
    assert open_model().name == "first"
    assert open_model(base_url=serve(lambda call: (200, {"data": [{"id": "second"}]}))).name == "second"
    monkeypatch.setenv("LLMP_MODEL", "owner/name")
    assert isinstance(open_model(), RemoteModel)
    assert (open_model().name, open_model("given").name) == ("owner/name", "given")


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://localhost:port", "http://[", "file:///v1"])
def test_bad_base_url(url):
    with pytest.raises(InputError, match="must be a web address"):
        open_model(base_url=url)


def test_opening_imports_nothing_heavy():
    script = (
        "import sys, llmp.llm.usage, llmp.llm.structured, llmp.llm.choice as choice; choice.open_model().close();"
        "print({'openai', 'numpy', 'pydantic', 'xllamacpp', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("entry", "strong"),
    [
        ({"id": "model.gguf", "owned_by": "llamacpp", "meta": {"n_params": 70_553_706_496}}, True),
        ({"id": "70b-distilled.gguf", "owned_by": "llamacpp", "meta": {"n_params": 3_075_098_624}}, False),
        ({"id": "/models/Llama-3.3-70B-Instruct-Q4_K_M.gguf", "owned_by": "llamacpp"}, True),
        ({"id": "/70b/model.gguf", "owned_by": "llamacpp"}, False),
        ({"id": "llama3.2:latest", "owned_by": "library"}, False),
        ({"id": "mixtral:8x7b", "owned_by": "library"}, True),
        ({"id": "Qwen/Qwen3-30B-A3B", "owned_by": "vllm"}, True),
        ({"id": "Qwen2.5-32B-Instruct-1M", "owned_by": "vllm"}, True),
        ({"id": "qwen/qwen2.5-1.5b-instruct", "owned_by": "a gateway"}, False),
        ({"id": "gpt-4o-2024-08-06", "owned_by": "system"}, True),
    ],
)
def test_strength_follows_the_model_and_not_the_server(serve, monkeypatch, entry, strong):
    url = serve(lambda call: (200, {"data": [entry]}))
    model = Usage().meter(open_model(base_url=url), "read")
    assert (profile_of(model).strong, model.takes_grammar) == (strong, entry["owned_by"] == "llamacpp")
    monkeypatch.setenv("LLMP_STRENGTH", "small" if strong else "strong")
    assert profile_of(open_model(base_url=url)).strong != strong


def test_strength_of_an_embedded_model():
    names = [None, "a/SmolLM2-135M", "a/unsized", "a/gpt-oss-20b-GGUF:Q8_0"]
    assert [profile_of(open_model(name)).strong for name in names] == [False, False, False, True]
    assert profile_of(open_model(strength="strong")).strong
    with pytest.raises(InputError, match='not "huge"'):
        open_model(strength="huge")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no CPU affinity")
def test_the_engine_starts_a_thread_for_each_core_that_it_may_use():
    script = """
import os, xllamacpp
from llmp.llm.engine_main import _parameters
for cores in (os.sched_getaffinity(0), {min(os.sched_getaffinity(0))}):
    os.sched_setaffinity(0, cores)
    made = _parameters(xllamacpp, {"model": "m", "key": "k", "context": 8, "prefix_folder": ""})
    assert made.cpuparams.n_threads == made.cpuparams_batch.n_threads == len(cores)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
