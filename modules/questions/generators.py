"""Every generated kind of question. Saved links depend on these keys, and on what each draws."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from . import make_classes, make_decisions, make_diagrams, make_maps, make_shapes
from .dice import Dice
from .question import Question


@dataclass(frozen=True)
class Generator:
    """`make` may raise `Unclear` to be run again. Without `shuffle`, it orders its options."""

    topic: str
    make: Callable[[Dice, int], Question]
    multiple_choice: bool = True
    shuffle: bool = True


GENERATORS: Mapping[str, Generator] = {
    "diagram-match": Generator("meaning", make_diagrams.diagram_match, shuffle=False),
    "draw-diagram": Generator("meaning", make_diagrams.draw_diagram, multiple_choice=False),
    "read-bin": Generator("bins", make_diagrams.read_bin),
    "confidence-shape": Generator("shapes", make_shapes.confidence_shape),
    "estimate-shape": Generator("shapes", make_shapes.estimate_shape),
    "compute-ece": Generator("measures", make_diagrams.compute_ece),
    "expected-cost": Generator("decisions", make_decisions.expected_cost),
    "best-action": Generator("decisions", make_decisions.best_action),
    "threshold": Generator("decisions", make_decisions.threshold),
    "prior-shift": Generator("decisions", make_decisions.prior_shift),
    "repair-map": Generator("maps", make_shapes.repair_map),
    "name-the-map": Generator("maps", make_maps.name_the_map),
    "place-a-case": Generator("classes", make_classes.place_a_case),
    "temperature": Generator("networks", make_classes.temperature),
}
