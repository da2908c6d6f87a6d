"""Every generated kind of question."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from .dice import Dice
from .question import Question


@dataclass(frozen=True)
class Generator:
    topic: str
    make: Callable[[Dice, int], Question]
    multiple_choice: bool = True


GENERATORS: Mapping[str, Generator] = {}
