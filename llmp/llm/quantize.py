"""Weights to llama.cpp's Q4_0 blocks: 32 weights as one 16-bit scale and 32 levels from -8 to 7."""

import numpy as np
from numpy.typing import NDArray

BLOCK = 32

# Levels at which to try a block's largest weight. The usual quantizer takes -8 and looks no further.
_LEVELS_OF_LARGEST = (-8.0, -7.0, -7.5, -8.4, -8.9)


def quantize_q4_0(rows: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Each block gets the scale with the least squared error, in which large weights count for more."""
    # One block a column, so that numpy sums along contiguous memory.
    blocks = np.ascontiguousarray(rows.reshape(-1, BLOCK).T)
    scales = _best_scales(blocks).astype(np.float16)
    levels = (_levels(blocks, scales.astype(np.float32)) + 8).astype(np.uint8)
    packed = np.empty((len(scales), 2 + BLOCK // 2), np.uint8)
    packed[:, :2] = scales.view(np.uint8).reshape(-1, 2)
    packed[:, 2:] = (levels[: BLOCK // 2] | (levels[BLOCK // 2 :] << 4)).T
    return packed.reshape(len(rows), -1)


def _best_scales(blocks: NDArray[np.float32]) -> NDArray[np.float32]:
    highest, lowest = blocks.max(axis=0), blocks.min(axis=0)
    largest = np.where(highest > -lowest, highest, lowest)
    squares = blocks * blocks
    importance = np.sqrt(squares + squares.mean(axis=0))
    best_scales: NDArray[np.float32] = largest / np.float32(-8)
    best_gains = np.zeros_like(largest)
    for level in _LEVELS_OF_LARGEST:
        levels = _levels(blocks, largest / np.float32(level))
        weighted = levels * importance
        fit = np.einsum("ij,ij->j", weighted, blocks)
        # For given levels, least squares gives the scale, and by how much it lowers the error.
        scales = fit / np.maximum(np.einsum("ij,ij->j", weighted, levels), np.float32(1e-30))
        gains = scales * fit
        best_scales = np.where(gains > best_gains, scales, best_scales)
        best_gains = np.maximum(gains, best_gains)
    return best_scales


def _levels(blocks: NDArray[np.float32], scales: NDArray[np.float32]) -> NDArray[np.float32]:
    levels: NDArray[np.float32] = blocks * np.divide(1, scales, out=np.zeros_like(scales), where=abs(scales) > 1e-30)
    np.rint(levels, out=levels)
    np.clip(levels, -8, 7, out=levels)
    return levels
