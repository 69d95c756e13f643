import subprocess
import sys

import pytest

from llmp.errors import InputError, UnavailableError
from llmp.llm.choice import open_model
from llmp.llm.embedded import EmbeddedModel
from llmp.llm.remote import RemoteModel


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
