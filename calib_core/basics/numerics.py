"""Moving between probabilities and logits without large temporaries."""

from collections.abc import Callable, Iterator

import numpy as np
import scipy  # its special loads on first use, which keeps our import quick

from .progress import Checkpoint, carry_on
from .validation import Floats

# scikit-learn's clip for float64 probabilities.
EPSILON = float(np.finfo(np.float64).eps)
LARGEST_LOGIT = float(np.log((1 - EPSILON) / EPSILON))

# Small enough that a block's temporaries stay in the processor's cache.
_BLOCK_CELLS = 32_768


def blocks(rows: int, columns: int = 1) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // columns)
    return (slice(start, start + step) for start in range(0, rows, step))


def by_blocks(
    function: Callable[[Floats], Floats], values: Floats, checkpoint: Checkpoint = carry_on
) -> Floats:
    """Apply a row-wise function that keeps its input's shape."""
    result = np.empty(values.shape)
    for rows in blocks(len(values), values[0].size):
        checkpoint()
        result[rows] = function(values[rows].astype(np.float64, copy=False))
    return result


def symmetric_root(covariance: Floats) -> Floats:
    """Unlike the eigenvectors, it is the same on every machine, and so are draws made with it."""
    sizes, axes = np.linalg.eigh(covariance)
    return (axes * np.sqrt(np.maximum(sizes, 0))) @ axes.T


def probability(scores: Floats, logits: bool) -> Floats:
    return scipy.special.expit(scores) if logits else scores


def log_odds(scores: Floats, logits: bool) -> Floats:
    """Logits; probabilities of exactly 0 and 1 become about ∓36."""
    if logits:
        return scores
    inside = np.clip(scores, EPSILON, 1 - EPSILON)
    inside /= 1 - inside
    return np.log(inside, out=inside)


def softmax(z: Floats) -> Floats:
    powers = z - z.max(axis=-1, keepdims=True)
    np.exp(powers, out=powers)
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def class_probabilities(table: Floats, logits: bool) -> Floats:
    return by_blocks(softmax, table) if logits else table.astype(np.float64, copy=False)


def class_logits(table: Floats, logits: bool) -> Floats:
    """Finite logits. A probability of 0 goes 36 below the row's top, and below all the rest."""
    with np.errstate(divide="ignore"):
        z = table.astype(np.float64, copy=False) if logits else np.log(table, dtype=np.float64)
    if z.min() > -np.inf:
        return z
    possible = np.isfinite(z)
    top = np.nan_to_num(z.max(axis=1, keepdims=True), neginf=0.0)
    lowest = np.where(possible, z, top).min(axis=1, keepdims=True)
    return np.where(possible, z, np.minimum(top - LARGEST_LOGIT, lowest - 1))


def finite(value: float) -> float | None:
    """A number as JSON can hold it."""
    return float(value) if np.isfinite(value) else None
