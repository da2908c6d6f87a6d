"""Every method by name. A new method is one file and one line here."""

from collections.abc import Mapping
from types import MappingProxyType

from . import bbq, beta, histogram, imax, isotonic, logistic, platt, scaling_binning, spline
from .base import Calibrator

_METHODS: tuple[type[Calibrator], ...] = (
    platt.Platt,
    logistic.Logistic,
    beta.Beta,
    isotonic.Isotonic,
    histogram.Histogram,
    bbq.BBQ,
    scaling_binning.ScalingBinning,
    spline.Spline,
    imax.IMax,
)

CALIBRATORS: Mapping[str, type[Calibrator]] = MappingProxyType(
    {method.name: method for method in _METHODS}
)
