"""Converts a safetensors model to GGUF, a few rows at a time."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from llmp.errors import UnavailableError
from llmp.llm.checkpoint import Tensor, list_tensors, read_settings
from llmp.llm.quantize import BLOCK, quantize_q4_0
from llmp.llm.vocabulary import add_vocabulary

_ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
_Format = gguf.GGMLQuantizationType

# Smaller models lose too much at four bits, and are fast enough at eight.
_FEWEST_WEIGHTS_FOR_Q4 = 1_000_000_000
# These suffer most from rounding, and are a small part of the work.
_KEPT_AT_Q8 = ("token_embd", "output", "attn_k", "attn_v")
_TENSORS_A_LAYER = 9
# Few enough to stay in the processor's cache.
_WEIGHTS_AT_ONCE = 1 << 17


@dataclass(frozen=True)
class _Target:
    source: Tensor
    name: str
    format: Any
    # Set for queries and keys, whose rotated pairs llama.cpp wants side by side.
    head_size: int | None


def check_supported(config: dict[str, Any], name: str) -> None:
    """Raises UnavailableError for a model that would be converted wrongly."""
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if config.get("model_type") not in _ARCHITECTURES:
        cause = f"its architecture is {config.get('model_type')}, not {' or '.join(_ARCHITECTURES)}"
    elif rope.get("rope_type", rope.get("type", "default")) != "default":
        cause = "it scales its position encoding"
    elif config.get("no_rope_layer_interval", 4) != 4 or config.get("hidden_act", "silu") != "silu":
        cause = "its layers are not the usual ones"
    else:
        return
    raise UnavailableError(f"llmp cannot convert {name}: {cause}. Give a GGUF file of this model instead.")


def convert(folder: Path, destination: Path, on_progress: Callable[[float], None]) -> None:
    """Writes straight to `destination`, and reports the fraction done after each tensor."""
    config = read_settings(folder / "config.json")
    check_supported(config, str(folder))
    writer = gguf.GGUFWriter(destination, config["model_type"])
    try:
        targets = _targets(folder, config)
        _add_dimensions(writer, config)
        add_vocabulary(writer, folder, config)
    except (LookupError, TypeError, ValueError) as error:
        raise UnavailableError(f"The settings in {folder} are incomplete or damaged: {error!r}.") from None
    for target in targets:
        shape = gguf.quant_shape_to_byte_shape(target.source.shape, target.format)
        writer.add_tensor_info(target.name, shape, np.dtype(np.uint8), int(np.prod(shape)), target.format)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
    finally:
        writer.close()
    _append_weights(destination, targets, on_progress)


def _append_weights(destination: Path, targets: list[_Target], on_progress: Callable[[float], None]) -> None:
    total, done = sum(_weight_count(target.source) for target in targets), 0
    with destination.open("ab") as file, ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        for target in targets:
            file.write(bytes(-file.tell() % gguf.GGUF_DEFAULT_ALIGNMENT))
            step = target.head_size or max(1, _WEIGHTS_AT_ONCE // target.source.shape[-1])
            starts = range(0, target.source.row_count, step)
            for piece in pool.map(_encode, [target] * len(starts), starts, [step] * len(starts)):
                file.write(piece)
            done += _weight_count(target.source)
            on_progress(done / total)
        file.write(bytes(-file.tell() % gguf.GGUF_DEFAULT_ALIGNMENT))
        file.flush()
        os.fsync(file.fileno())


def _encode(target: _Target, start: int, count: int) -> bytes:
    rows: NDArray[np.float32] = target.source.rows(start, min(start + count, target.source.row_count))
    if target.head_size:
        rows = rows.reshape(2, target.head_size // 2, -1).swapaxes(0, 1).reshape(rows.shape)
    encoded = quantize_q4_0(rows) if target.format == _Format.Q4_0 else gguf.quantize(rows, target.format)
    return encoded.tobytes()


def _targets(folder: Path, config: dict[str, Any]) -> list[_Target]:
    tensors = [tensor for tensor in list_tensors(folder) if not tensor.name.endswith("inv_freq")]
    if len(tensors) < config["num_hidden_layers"] * _TENSORS_A_LAYER + 2:
        raise UnavailableError(f"Some of the model's weights are missing from {folder}.")
    names = gguf.get_tensor_name_map(_ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    is_large = sum(map(_weight_count, tensors)) >= _FEWEST_WEIGHTS_FOR_Q4
    targets = []
    for tensor in tensors:
        name = names.get_name(tensor.name, try_suffixes=(".weight",))
        if name is None:
            raise UnavailableError(f"llmp cannot convert {tensor.name} in {folder}. Give a GGUF file instead.")
        role = name.split(".")[-2]
        if len(tensor.shape) == 1 or tensor.shape[-1] % BLOCK:
            stored_as = _Format.F32
        else:
            stored_as = _Format.Q4_0 if is_large and role not in _KEPT_AT_Q8 else _Format.Q8_0
        targets.append(_Target(tensor, name, stored_as, _head_size(config) if role in ("attn_q", "attn_k") else None))
    return targets


def _add_dimensions(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(float((config.get("rope_parameters") or config).get("rope_theta", 10_000)))


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _weight_count(tensor: Tensor) -> int:
    return tensor.row_count * tensor.shape[-1]
