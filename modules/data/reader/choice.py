"""What the user has said about a table's columns."""

from dataclasses import dataclass
from typing import Literal

Scale = Literal["probability", "percent", "log", "logit"]

SCALES: dict[Scale, str] = {
    "probability": "probabilities",
    "percent": "percentages",
    "log": "log-probabilities",
    "logit": "logits or raw scores",
}


@dataclass(frozen=True)
class Choice:
    """Columns by name. Whatever is left unset is guessed; "" means "there is none".

    Attributes
    ----------
    label
        What happened. Where each class has its own outcome column, any one of those.
    scores
        One column; one for each class; or one for each of several models.
    predicted
        The predicted class, when the score is the confidence in that class.
    positive
        The label whose probability the score is.
    """

    label: str | None = None
    scores: tuple[str, ...] = ()
    predicted: str | None = None
    positive: str | None = None
    scale: Scale | None = None
    group: str | None = None
