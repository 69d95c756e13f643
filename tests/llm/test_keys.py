"""Who gets the user's key, account and text. Every server here is on loopback."""

import asyncio
import json
import os
from contextlib import closing

import openai
import pytest

import llmp
from llmp.llm.embedded import _prefix_folder
from llmp.llm.engine import _environment
from llmp.llm.models import ModelChoice, Models

HELLO = llmp.Request(messages=(llmp.Message("user", "Hello"),), max_tokens=50)
ACCOUNT = {"OPENAI_ORG_ID": "org-1", "OPENAI_PROJECT_ID": "proj-1", "OPENAI_CUSTOM_HEADERS": "X-Team: team-1"}


@pytest.fixture
def server(serve, monkeypatch):
    """Starts a server, and gives its address and the calls that it has had."""
    for name, value in ACCOUNT.items():
        monkeypatch.setenv(name, value)

    def start():
        calls = []

        def respond(call):
            calls.append((call.path, str(call.headers)))
            return 200, {"data": [{"id": "only"}], "choices": [{"message": {"content": json.dumps(call.body)}}]}

        return serve(respond), calls

    return start


def ask(*arguments, **options):
    with closing(llmp.open_model(*arguments, **options)) as model:
        return json.loads(model.complete(HELLO).text)["model"]


def test_a_gateway_gets_the_task_and_its_credentials_and_no_other_server_does(server, monkeypatch):
    (gateway, at_gateway), (other, at_other) = server(), server()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{gateway}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "gateway-key")
    assert llmp.open_model("m")._address == f"{gateway}/v1"
    assert ask("m") == ask("m", f"{other}/v1") == "m"
    for secret in ("gateway-key", "org-1", "proj-1", "team-1"):
        assert all(secret in headers for _, headers in at_gateway) and secret not in str(at_other)
    assert llmp.open_model().name == "HuggingFaceTB/SmolLM3-3B"
    assert ModelChoice(model="m").stored()["base_url"] == f"{gateway}/v1"


@pytest.mark.parametrize(("key", "is_sent"), [("sk-proj-abcdef", False), ("sk-abT3BlbkFJcd", False), ("gsk_abc", True)])
def test_a_named_server_gets_a_key_unless_it_is_openais(server, monkeypatch, key, is_sent):
    url, calls = server()
    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer team-1")
    ask("m", url)
    assert (key in str(calls)) == is_sent and "-1" not in str(calls)


def test_a_key_that_was_held_back_is_explained(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-proj-abcdef")
    with pytest.raises(llmp.UnavailableError, match="set for another server"):
        ask("m", serve(lambda call: (401, {})))


def test_the_engine_inherits_no_secret(monkeypatch):
    for name in ("OPENAI_API_KEY", "HF_TOKEN", "AWS_SECRET_ACCESS_KEY", "CUDA_VISIBLE_DEVICES"):
        monkeypatch.setenv(name, "value")
    assert [name for name, value in _environment().items() if value == "value"] == ["CUDA_VISIBLE_DEVICES"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_an_open_folder_of_prepared_prompts_is_closed(tmp_path, monkeypatch):
    monkeypatch.setenv("LLMP_CACHE", str(tmp_path))
    (tmp_path / "prefixes").mkdir()
    (tmp_path / "prefixes").chmod(0o755)
    assert not _prefix_folder().stat().st_mode & 0o077


def test_the_query_of_an_address_is_kept_and_only_its_version_is_stored(server):
    url, calls = server()
    address = f"{url}/openai/deployments/d/chat/completions?api-version=2024-10-21&code=secret"
    assert ask(None, address) == "d"
    assert calls[-1][0] == address.removeprefix(url)
    assert ModelChoice(base_url=address).stored()["base_url"] == address.removesuffix("&code=secret")


@pytest.mark.parametrize("kind", [openai.OpenAI, openai.AsyncOpenAI, openai.AzureOpenAI, openai.AsyncAzureOpenAI])
def test_the_users_client_is_used_as_it_is_and_left_open(server, kind):
    url, calls = server()
    is_azure = "Azure" in kind.__name__
    place = {"azure_endpoint": url, "azure_deployment": "only", "api_version": "v"} if is_azure else {"base_url": url}
    client = kind(api_key="own-key", default_headers={"X-Own": "own-header"}, **place)
    with closing(Models(ModelChoice(model=client, step_model="cheap"))) as models:
        asked = [json.loads(model.complete(HELLO).text)["model"] for model in (models.main, models.step)]
    assert asked == ["only", "cheap"] and ask("named", client=client) == "named" and not client.is_closed()
    assert calls[-1][0] == (
        "/openai/deployments/only/chat/completions?api-version=v" if is_azure else "/chat/completions"
    )
    assert all("own-key" in headers and "own-header" in headers for _, headers in calls)


def test_cancelling_aplan_ends_the_wait_for_a_server(serve):
    async def main():
        asked, loop = asyncio.Event(), asyncio.get_running_loop()
        posts = []

        def respond(call):
            if call.command == "GET":
                return 200, {"data": [{"id": "m"}]}
            posts.append(call.path)
            loop.call_soon_threadsafe(asked.set)
            return 429, {}, {"retry-after": "50"}

        client = openai.AsyncOpenAI(base_url=serve(respond), api_key="k")
        task = asyncio.create_task(llmp.aplan("Bring the mug from the hall to the study.", "delivery", model=client))
        await asyncio.wait_for(asked.wait(), 40)
        task.cancel()
        done, _ = await asyncio.wait([task], timeout=20)
        assert done and task.cancelled() and len(posts) == 1

    asyncio.run(main())
