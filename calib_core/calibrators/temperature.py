"""Temperature scaling: softmax(z / T)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .many_classes import Rows, VectorCalibrator
from .scores import blocks, softmax
from .settings import Traits
from .storage import require

_MOST_STEPS = 100


@dataclass(frozen=True)
class TemperatureMap:
    temperature: float

    def __post_init__(self) -> None:
        require(self.temperature > 1e-100, "the temperature must be positive")

    def __call__(self, z: Floats) -> Floats:
        return softmax(z / self.temperature)

    def describe(self) -> dict[str, float]:
        return {"T": self.temperature}


def row_losses(rows: Rows, slope: float) -> Floats:
    """Each row's log loss under softmax(slope · z), and its two derivatives by the slope."""
    result = np.empty((3, len(rows.y)))
    for part in blocks(*rows.z.shape):
        # With classes down the first axis, each sum runs along whole rows of memory.
        z = rows.z[part].T.copy()
        z -= z.max(axis=0)
        true = z[rows.y[part], np.arange(z.shape[1])]
        powers = np.exp(slope * z)
        total = powers.sum(axis=0)
        powers *= z
        mean = powers.sum(axis=0) / total
        variance = np.einsum("kn,kn->n", powers, z) / total - mean**2
        result[:, part] = np.log(total) - slope * true, mean - true, variance
    return result


def fit_slope(rows: Rows) -> tuple[float, bool]:
    """The 1/T of least log loss, and whether there is one.

    The loss is convex in 1/T, so Newton's method inside a shrinking bracket cannot miss it.
    """
    share = rows.weights / rows.weights.sum()
    if np.all(rows.z[np.arange(len(rows.y)), rows.y] == rows.z.max(axis=1)):
        return _slope_when_never_wrong(rows, share), False
    unit = 1 / rows.spread()
    least, most = min(1e-6 * unit, 1.0), max(1e6 * unit, 1.0)
    low, high = least, most
    slope = float(np.clip(1.0, 0.1 * unit, 10 * unit))
    for _ in range(_MOST_STEPS):
        _, gradient, curvature = (row_losses(rows, slope) @ share).tolist()
        low, high = (low, slope) if gradient > 0 else (slope, high)
        newton = slope - gradient / max(curvature, 1e-200)
        if abs(newton - slope) < 1e-6 * slope:
            return newton, True
        if high < low * (1 + 1e-6):
            return slope, least < low and high < most
        halved = np.clip(np.sqrt(low * high), slope / 4, slope * 4)
        slope = newton if low < newton < high else float(halved)
    return slope, False


def _slope_when_never_wrong(rows: Rows, share: Floats) -> float:
    """Sharper is always better here. Stop at about one error in n + 2, as Platt's targets do."""
    slope, loss = 1.0, row_losses(rows, 1.0)[0] @ share
    for _ in range(_MOST_STEPS):
        sharper = row_losses(rows, 1.25 * slope)[0] @ share
        if sharper < 1 / (len(rows.y) + 2) or sharper >= loss:
            break
        slope, loss = 1.25 * slope, sharper
    return slope


class Temperature(VectorCalibrator):
    name = "temperature"
    title = "Temperature scaling"
    summary = "Divides every logit by one number, which softens or sharpens all rows alike."
    paper = "Guo et al. (2017)"
    traits = Traits(keeps_ranking=True, parametric=True, sums_to_one=True, needs_vectors=True)
    map_type = TemperatureMap

    def fit_map(self, rows: Rows) -> tuple[TemperatureMap, bool]:
        slope, converged = fit_slope(rows)
        return TemperatureMap(1 / slope), converged
