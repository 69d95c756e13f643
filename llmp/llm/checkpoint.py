"""Reads a model's folder as Hugging Face lays it out: JSON settings and safetensors weights."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from llmp.errors import UnavailableError

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_LONGEST_HEADER = 100_000_000


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    dtype: str
    file: Path
    offset: int

    @property
    def row_count(self) -> int:
        return math.prod(self.shape[:-1])

    @property
    def row_bytes(self) -> int:
        return self.shape[-1] * np.dtype(_STORED_AS[self.dtype]).itemsize

    def rows(self, start: int, stop: int) -> NDArray[np.float32]:
        with self.file.open("rb") as file:
            file.seek(self.offset + start * self.row_bytes)
            stored = np.frombuffer(file.read((stop - start) * self.row_bytes), _STORED_AS[self.dtype])
        # numpy has no bfloat16, which is the upper half of a float32.
        values = (stored.astype(np.uint32) << 16).view(np.float32) if self.dtype == "BF16" else stored
        return values.astype(np.float32, copy=False).reshape(stop - start, self.shape[-1])


def read_settings(path: Path) -> dict[str, Any]:
    try:
        settings = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise UnavailableError(f"The model's folder {path.parent} has no {path.name}.") from None
    except ValueError as error:
        raise _damaged(path, str(error)) from None
    if not isinstance(settings, dict):
        raise _damaged(path, "it is not a JSON object")
    return settings


def list_tensors(folder: Path) -> list[Tensor]:
    files = sorted(folder.glob("model*.safetensors"))
    if not files:
        raise UnavailableError(f"The model's folder {folder} has no model.safetensors.")
    return [tensor for file in files for tensor in _tensors_in(file)]


def _tensors_in(path: Path) -> list[Tensor]:
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = file.read(min(length, _LONGEST_HEADER))
    try:
        tensors = [
            Tensor(name, tuple(entry["shape"]), entry["dtype"], path, 8 + length + entry["data_offsets"][0])
            for name, entry in json.loads(header).items()
            if name != "__metadata__"
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _damaged(path, "it has no safetensors header") from None
    size = path.stat().st_size
    for tensor in tensors:
        if tensor.dtype not in _STORED_AS:
            raise UnavailableError(f"{path} holds {tensor.dtype} weights; llmp converts only {', '.join(_STORED_AS)}.")
        if tensor.offset + tensor.row_count * tensor.row_bytes > size:
            raise _damaged(path, "it is cut short")
    return tensors


def _damaged(path: Path, cause: str) -> UnavailableError:
    return UnavailableError(f"{path} is damaged: {cause}. Delete it and fetch it again.")
