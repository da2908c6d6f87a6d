"""The capstone as HTML, with every choice's outcome. www/js/course/learn/capstone.js runs it."""

import json

from htmltools import Tag, TagChild, tags

from calib_core.basics.validation import InputError
from calib_core.teaching.capstone import FAULTS, NEW, SEEN, THRESHOLDS, Capstone, capstone

from ..charts.drawing.axes import Axis
from ..charts.drawing.marks import Chart, line, points
from ..charts.drawing.wire import embedded_chart
from ..charts.reliability import DiagramAxes, diagram_of
from ..text.blocks import hint, table
from .answer_fields import number_field, option_label
from .question_card import question_card
from .questions.question import Option, Question
from .questions.task import Mistake, Task
from .templates import only_if, template, with_values

MODELS = 60
_CASES = 1_000
_AXES = DiagramAxes(
    Axis("The model’s chance of a fault", percent=True),
    Axis("How often the part was faulty", percent=True),
)
_SHAPES = {
    "over-confident": (
        "Over-confident: too extreme",
        "lie above the diagonal on the left and below it on the right",
    ),
    "under-confident": (
        "Under-confident: too timid",
        "lie below the diagonal on the left and above it on the right",
    ),
    "over-estimating": ("Over-estimates: too high", "lie below the diagonal"),
    "under-estimating": ("Under-estimates: too low", "lie above the diagonal"),
}
_REPAIRS = {
    "none": "No repair",
    "logistic": "Platt scaling on the log-odds",
    "beta": "Beta calibration",
    "isotonic": "Isotonic regression",
    "histogram": "Histogram binning",
}


def capstone_page(seed: int) -> str:
    if not 0 <= seed < MODELS:
        raise InputError("There is no model at this address.")
    model = capstone(seed)
    task = _threshold_task(model)
    diagnosis = question_card(_diagnosis(model), f"capstone/fault-{seed}")
    costs = {name: (_CASES * each).round().tolist() for name, each in model.costs.items()}
    return tags.div(
        tags.p(
            f"Model {seed + 1} is yours. It gives each part in a factory a chance of being faulty. "
            f"You have its scores for {SEEN:,} parts whose state is known. Another {NEW:,} are "
            "locked away until you have made your choices."
        ),
        _stage("1. Diagnose", diagnosis),
        _choices(model, task),
        tags.div(class_="capstone-outcome", tabindex=-1),
        template("outcome", _outcome(model, task)),
        class_="capstone",
        data_costs=json.dumps(costs),
        data_best=round(_CASES * model.best),
        data_threshold=json.dumps(task.as_data()),
    ).get_html_string()


def _stage(title: str, *children: TagChild) -> Tag:
    return tags.div(tags.span(title, class_="eyebrow"), *children, class_="capstone-stage")


def _diagnosis(model: Capstone) -> Question:
    options = [
        Option(name, f"The dots would {looks}." * (fault != model.fault))
        for fault, (name, looks) in _SHAPES.items()
    ]
    picture = diagram_of(*model.seen.event(), _AXES, 8, "mass", counts=False)
    return Question(
        key="fault",
        topic="capstone",
        level=1,
        prompt="What is wrong with your model’s chances?",
        options=options,
        right=FAULTS.index(model.fault),
        explanation=f"The dots {_SHAPES[model.fault][1]}, by more than luck explains.",
        picture=picture,
    )


def _threshold_task(model: Capstone) -> Task:
    right, costs = 100 * model.threshold, sorted((model.false_alarm, model.miss))
    slips = {
        100 - right: "You swapped the two costs: the dearer a miss, the lower the threshold.",
        50: "One half is right only when both mistakes cost the same.",
        100 * costs[0] / costs[1]: "You took the ratio of the two costs, and not a share of both.",
    }
    mistakes = tuple(Mistake((at,), feedback) for at, feedback in slips.items())
    return Task("number", (right,), mistakes, 1, "%")


def _choices(model: Capstone, task: Task) -> Tag:
    repairs = [
        option_label("repair", place, [label, tags.small(f"Brier score {model.brier[name]:.4f}")])
        for place, (name, label) in enumerate(_REPAIRS.items())
    ]
    rows = [["Sound", "0", str(model.false_alarm)], ["Faulty", str(model.miss), "0"]]
    return tags.form(
        _stage(
            "2. Repair",
            tags.p(
                "Which repair will you use? Each was scored on parts that it was not fitted to, by "
                f"holding out a fifth of your {SEEN:,} at a time. Lower is better."
            ),
            tags.fieldset(repairs, class_="question-options", aria_label="Repair"),
        ),
        _stage(
            "3. Decide",
            table("What each decision costs", ["Cost if the part is", "Ship it", "Scrap it"], rows),
            tags.p(
                "Scrap a part if its chance, after your repair, is above ",
                number_field(task.public(), "Your threshold"),
            ),
            tags.div(
                tags.button("Unlock the new parts", class_="btn primary"),
                tags.span(class_="hint question-status", role="status"),
                class_="question-actions",
            ),
        ),
        novalidate=True,
        hidden=True,
    )


def _outcome(model: Capstone, task: Task) -> Tag:
    at, best = round(task.right[0]), f"{_CASES * model.best:,.0f}"
    rows: list[list[TagChild]] = [
        ["Your repair and your threshold", with_values("{cost}")],
        [f"Your repair, at {at}%", with_values("{by-rule}")],
        [f"No repair, at {at}%", f"{_CASES * model.costs['none'][at]:,.0f}"],
        ["No repair, at 50%", f"{_CASES * model.costs['none'][50]:,.0f}"],
        ["Knowing each part’s true chance", best],
    ]
    rule = f"{model.false_alarm} ÷ ({model.false_alarm} + {model.miss}) = {at}%"
    remarks = {
        "right": f"Your threshold follows from the costs: {rule}.",
        "wrong": f"For calibrated chances, the costs give a threshold of {rule}.",
        **{f"mistake-{place}": slip.feedback for place, slip in enumerate(task.mistakes)},
        "none": "Without a repair that rule misleads, as the chances do not mean what they say.",
        "isotonic histogram": "Your repair moves in steps, so it is coarse near a threshold.",
    }
    pictures = [only_if(name, embedded_chart(_cost_chart(model, name))) for name in _REPAIRS]
    return _stage(
        "4. What it cost",
        tags.p(
            with_values(f"Your decisions cost {{cost}} for every {_CASES:,} new parts. "),
            only_if(
                "excess", with_values(f"That is {{excess}} more than the best possible, {best}.")
            ),
            only_if("perfect", tags.span("Nobody could do better.")),
            class_="lead",
        ),
        tags.p([only_if(flags, tags.span(f"{words} ")) for flags, words in remarks.items()]),
        tags.div(pictures, class_="question-figure"),
        table("Costs on the new parts", ["Who decides", f"Cost of {_CASES:,} parts"], rows),
        hint("The parts are simulated, so these are expected costs, with no luck in them."),
        tags.button("Try another model", type="button", class_="btn", data_next_model=""),
    )


def _cost_chart(model: Capstone, repair: str) -> Chart:
    """The script moves the dot to the reader's threshold."""
    own, raw = (_CASES * model.costs[name] for name in (repair, "none"))
    best = _CASES * model.best
    marks = [
        line([0, 1], [best, best], "truth", label="best possible", dashed=True, width=1.5),
        line(THRESHOLDS, raw, "model", label="no repair"),
        *([line(THRESHOLDS, own, "repaired", label="your repair")] if repair != "none" else []),
        points(0.5, best, "ink", radius=6),
    ]
    x = Axis("Threshold", percent=True)
    y = Axis(f"Cost of {_CASES:,} new parts", 0, float(1.05 * max(own.max(), raw.max())))
    alt = "Cost against threshold. The table below gives the numbers."
    return Chart("What each threshold costs", alt, x, y, marks, 1.4, "The dot is your choice.")
