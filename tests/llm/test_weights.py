"""Download and conversion, on a tiny model with random weights and a loopback hub."""

import errno
import hashlib
import json
import os
import subprocess
import sys

import gguf
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.errors import InputError, UnavailableError
from llmp.llm.choice import DEFAULT_MODEL
from llmp.llm.download import PINS, Pin, _wanted
from llmp.llm.quantize import quantize_q4_0
from llmp.llm.weights import gguf_file_for

Q4_0 = gguf.GGMLQuantizationType.Q4_0
LAYER = ["input_layernorm", "post_attention_layernorm", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"]
LAYER += [f"self_attn.{letter}_proj" for letter in "qkvo"]
RANDOM = np.random.default_rng(0)
WEIGHTS = {
    f"model.{name}.weight": RANDOM.standard_normal((32,) if "norm" in name else (32, 32), np.float32)
    for name in ["embed_tokens", "norm", *(f"layers.0.{part}" for part in LAYER)]
}
CONFIG = {
    "model_type": "smollm3",
    "vocab_size": 32,
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-6,
    "bos_token_id": 0,
}
TOKENIZER = {
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
    "added_tokens": [{"id": 3, "content": "<|im_end|>", "special": True}],
}


def ignore(line):
    pass


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LLMP_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "tiny módel"
    folder.mkdir()
    header, data = {}, b""
    for name, values in WEIGHTS.items():
        header[name] = {"dtype": "F32", "shape": values.shape, "data_offsets": [len(data), len(data) + values.nbytes]}
        data += values.tobytes()
    text = json.dumps(header).encode()
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)
    settings = {"config": CONFIG, "tokenizer": TOKENIZER, "tokenizer_config": {"eos_token": "<|im_end|>"}}
    for name, content in settings.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder


def converted_files(folder):
    return [file.name for file in (folder.parent / "cache" / "models").glob("*") if file.suffix != ".lock"]


def in_new_process(name, on_line="print(line)", **environment):
    script = f"import os, sys, llmp.llm.weights as w; w.gguf_file_for(sys.argv[1], lambda line: {on_line})"
    command = [sys.executable, "-c", script, str(name)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, errors="replace")


@given(st.integers(0, 1000), st.sampled_from([1e-3, 1.0, 50.0]))
def test_searched_scales_beat_the_usual_ones(seed, size):
    rows = (np.random.default_rng(seed).standard_normal((16, 256)) * size).astype(np.float32)
    rows[0] = 0
    ours, usual = (gguf.dequantize(packed, Q4_0) for packed in (quantize_q4_0(rows), gguf.quantize(rows, Q4_0)))
    assert ((ours - rows) ** 2).sum() < 0.95 * ((usual - rows) ** 2).sum()
    assert not ours[0].any()


def test_large_model_keeps_its_weights_and_is_converted_once(folder, monkeypatch):
    monkeypatch.setattr("llmp.llm.convert._FEWEST_WEIGHTS_FOR_Q4", 0)
    file = gguf_file_for(str(folder), ignore)
    tensors = {tensor.name: tensor for tensor in gguf.GGUFReader(file).tensors}
    paired = [head + half + row for head in (0, 16) for row in range(8) for half in (0, 8)]
    for name, expected, kind, tolerance in [
        ("token_embd", WEIGHTS["model.embed_tokens.weight"], "Q8_0", 0.03),
        ("output_norm", WEIGHTS["model.norm.weight"], "F32", 0),
        ("blk.0.ffn_up", WEIGHTS["model.layers.0.mlp.up_proj.weight"], "Q4_0", 0.5),
        ("blk.0.attn_q", WEIGHTS["model.layers.0.self_attn.q_proj.weight"][paired], "Q4_0", 0.5),
    ]:
        tensor = tensors[f"{name}.weight"]
        assert tensor.tensor_type.name == kind
        assert abs(gguf.dequantize(tensor.data, tensor.tensor_type) - expected).max() <= tolerance
    assert gguf_file_for(str(folder), pytest.fail) == file


@pytest.mark.parametrize(
    ("failure", "raised", "words"),
    [(KeyboardInterrupt(), KeyboardInterrupt, None), (OSError(errno.ENOSPC, ""), UnavailableError, "disk is full")],
)
def test_failed_conversion_leaves_nothing(folder, monkeypatch, failure, raised, words):
    def fail(descriptor):
        raise failure

    monkeypatch.setattr("llmp.llm.convert.os.fsync", fail)
    with pytest.raises(raised, match=words):
        gguf_file_for(str(folder), ignore)
    assert converted_files(folder) == []


def test_killed_conversion_is_done_again(folder):
    assert in_new_process(folder, "'%' in line and os._exit(9)").returncode == 9
    assert [name.rpartition(".")[2] for name in converted_files(folder)] == ["partial"]
    file = gguf_file_for(str(folder), ignore)
    assert len(gguf.GGUFReader(file).tensors) == len(WEIGHTS)
    assert converted_files(folder) == [file.name]


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("model.safetensors", lambda old: old[:-1], "cut short"),
        ("model.safetensors", lambda old: b"version https://git-lfs", "no safetensors header"),
        ("config.json", lambda old: old[:9], "config.json is damaged"),
        ("config.json", lambda old: old.replace(b"smollm3", b"bert"), "architecture is bert"),
        ("config.json", lambda old: old.replace(b"vocab_size", b"other"), "vocab_size"),
        ("config.json", lambda old: old.replace(b'layers": 1', b'layers": 2'), "weights are missing"),
        ("tokenizer.json", lambda old: old.replace(b"Digits", b"Metaspace"), "cannot convert the tokenizer"),
    ],
)
def test_unusable_folder(folder, name, change, words):
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(UnavailableError, match=words):
        gguf_file_for(str(folder), ignore)
    assert converted_files(folder) == []


def test_missing_or_foreign_file(folder):
    with pytest.raises(InputError, match="does not exist"):
        gguf_file_for("models/typo.gguf", ignore)
    with pytest.raises(InputError, match="not a GGUF file"):
        gguf_file_for(str(folder / "model.safetensors"), ignore)


def test_download_survives_a_refusal_and_a_kill_and_is_not_repeated(folder, serve):
    refusing, calls, commit = True, [], "c" * 40

    def respond(call):
        calls.append(call.path)
        if refusing:
            return 403, {"error": "no"}
        if call.path.startswith("/api/models/"):
            return 200, {"id": "a/b", "sha": commit, "siblings": [{"rfilename": f.name} for f in folder.iterdir()]}
        if "/resolve/" not in call.path:
            return 404, {}
        content = (folder / call.path.rpartition("/")[2]).read_bytes()
        return 200, content, {"X-Repo-Commit": commit, "ETag": hashlib.sha256(content).hexdigest()}

    home = str(folder.parent / "hub")
    hub = {"HF_ENDPOINT": serve(respond), "HF_HOME": home, "HF_HUB_CACHE": home, "HF_TOKEN": "", "no_proxy": "*"}
    assert "a/b could not be downloaded: the hub refused with error 403" in in_new_process("a/b", **hub).stderr
    refusing = False
    assert in_new_process("a/b", "'%' in line and os._exit(9)", **hub).returncode == 9
    assert converted_files(folder) == []

    whole = in_new_process("a/b", **hub)
    assert (whole.returncode, whole.stderr) == (0, "")
    assert whole.stdout.startswith("Downloading a/b: 1 MB")
    assert "Downloading: 100%" in whole.stdout
    assert converted_files(folder) == ["a--b.v1.gguf"]
    calls.clear()
    assert (in_new_process("a/b", **hub).returncode, calls) == (0, [])


def hub_with(serve, folder, files, commit="c" * 40):
    """The settings for a hub that has one revision, and the paths that it is asked for."""
    calls = []

    def respond(call):
        calls.append(call.path)
        if "/revision/" in call.path and commit not in call.path:
            return 404, {}
        if call.path.startswith("/api/models/"):
            return 200, {"id": "a/b", "sha": commit, "siblings": [{"rfilename": name} for name in files]}
        if (content := files.get(call.path.rpartition("/")[2])) is None:
            return 404, {}
        return 200, content, {"X-Repo-Commit": commit, "ETag": hashlib.sha256(content).hexdigest()}

    home = str(folder.parent / "hub")
    return {
        "HF_ENDPOINT": serve(respond),
        "HF_HOME": home,
        "HF_HUB_CACHE": home,
        "HF_TOKEN": "",
        "no_proxy": "*",
    }, calls


def test_the_default_model_is_pinned_and_is_converted_offline(folder, serve):
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    changed, _ = hub_with(serve, folder, files)
    assert "is not the one that llmp knows" in in_new_process(DEFAULT_MODEL, **changed).stderr
    hub, calls = hub_with(serve, folder, files, PINS[DEFAULT_MODEL].revision)
    assert in_new_process(DEFAULT_MODEL, **hub).returncode == 0 and any("/revision/" in path for path in calls)
    (converted,) = (folder.parent / "cache" / "models").glob("*.gguf")
    converted.unlink()
    calls.clear()
    assert in_new_process(DEFAULT_MODEL, **hub, HF_HUB_OFFLINE="1").returncode == 0 and converted.exists() and not calls


def test_pinned_files_are_taken_under_another_revision(folder, monkeypatch):
    digest = hashlib.sha256((folder / "model.safetensors").read_bytes()).hexdigest()
    monkeypatch.setitem(PINS, "a/b", Pin("f" * 40, {"model.safetensors": digest}))
    monkeypatch.setattr("llmp.llm.download._download", lambda *_: folder)
    assert gguf_file_for("a/b", ignore).is_file()


def test_a_gguf_repository_is_fetched_once_with_all_its_shards(folder, serve):
    names = ["m-F16.gguf", "mmproj-Q4_K_M.gguf", "m-Q4_K_M-00001-of-00002.gguf", "m-Q4_K_M-00002-of-00002.gguf"]
    hub, calls = hub_with(serve, folder, {name: f"GGUF{name}".encode() for name in names})
    assert in_new_process("a/b", **hub).returncode == 0
    calls.clear()
    file = gguf_file_for("a/b", pytest.fail)
    assert (file.name, sorted(each.name for each in file.parent.iterdir()), calls) == (names[2], names[2:], [])
    assert _wanted("a/b", "f16", names) == ["m-F16.gguf"]
    with pytest.raises(UnavailableError, match=r"m-F16\.gguf, m-Q4_K_M\.gguf"):
        _wanted("a/b", "Q2", names)
