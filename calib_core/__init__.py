"""The mathematics of calibration. Only the names in `__all__` are public."""

from .binning import bin_scores
from .measures import brier, classwise_ece, ece, ks_error, log_loss, mce

__all__ = ["bin_scores", "brier", "classwise_ece", "ece", "ks_error", "log_loss", "mce"]
