"""What the app hands to every page."""

from collections.abc import Callable
from dataclasses import dataclass

from calib_core.samples.predictions import Predictions

from ..reader import Reading


@dataclass(frozen=True)
class PageContext:
    """Reactive readers of what the pages share.

    `predictions` is the current data set, `reading` the uploaded file behind it (None for an
    example or a simulation), and `route` the address after the #, such as "learn/bins".
    """

    predictions: Callable[[], Predictions]
    reading: Callable[[], Reading | None]
    route: Callable[[], str]


def is_small(predictions: Predictions) -> bool:
    """Whether a few passes over the data are quick enough for the event loop."""
    return predictions.y_prob.size <= 20_000 and len(predictions.classes) <= 10
