"""What decision rules cost on a data set, under one cost matrix."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from calib_core.basics.validation import Floats
from calib_core.decisions.costs import cost_threshold
from calib_core.decisions.curves import action_above, best_in_hindsight, threshold_costs
from calib_core.decisions.outcomes import Outcome, SortedScores
from calib_core.metrics.intervals import Estimate

from ..text.wording import number, percent, short_names, shorten
from .costs import marker
from .drawing.axes import Axis, fitted_axis
from .drawing.marks import (
    Chart,
    Frames,
    Mark,
    Tips,
    band,
    boxes,
    captioned,
    labels,
    line,
    points,
    segments,
)
from .drawing.tones import series_tone
from .maps import named_rows

_STOPS = np.arange(101) / 100
_GRID = np.arange(201) / 200


def decimals_for(estimate: Estimate) -> int:
    """Enough decimals for two figures of the margin and, within reason, three of the value."""
    margin = (estimate.high - estimate.low) / 2
    if margin < 1e-200:
        return 2
    finest = min(margin, max(abs(estimate.value), margin / 10) / 10)
    return min(max(1 - math.floor(math.log10(finest)), 0), 14)


def mistakes_chart(scores: SortedScores, names: tuple[str, str]) -> Chart:
    """The two kinds of mistake at every threshold. It needs no costs."""
    confusion = threshold_costs(scores, 1 - np.eye(2), _STOPS).confusion
    shares = confusion[:, [0, 1], [1, 0]].T / confusion[0].sum()
    tips = Tips(
        f"Threshold {{0:.0%}}\n{names[0]}: {{1:.1%}}\n{names[1]}: {{2:.1%}}", [_STOPS, *shares]
    )
    y = fitted_axis("Share of all cases", shares, percent=True)
    marks = [line(_STOPS, shares[i], series_tone(i), label=names[i], width=2.5) for i in (0, 1)]
    marks.append(boxes(_STOPS - 0.005, _STOPS + 0.005, y.low, y.high, "ink", opacity=0, tips=tips))
    caption = "A higher threshold trades one kind of mistake for the other."
    return captioned(
        "Mistakes by threshold", caption, Axis("Threshold", percent=True), y, marks, 1.25
    )


def class_mistakes_chart(confusion: Floats, classes: Sequence[str]) -> Chart:
    """For each true class, how often the most likely class is another."""
    wrong = (confusion.sum(axis=1) - confusion.diagonal()) / confusion.sum()
    at, x = -np.arange(len(classes)), fitted_axis("Share of all cases", wrong, percent=True)
    bars = boxes(0, wrong, at - 0.3, at + 0.3, "gap", opacity=0.7, tips=[*map(percent, wrong)])
    caption = "For each true class, the cases in which the model's top class is another."
    return captioned(
        "Mistakes by class", caption, x, named_rows(short_names(classes)), [bars], 1.25
    )


def threshold_chart(
    scores: SortedScores,
    costs: Floats,
    actions: Sequence[str],
    score_name: str,
    weighted: bool = False,
) -> Chart:
    """Realised cost against threshold, with a frame for each whole percentage."""
    bayes, best = cost_threshold(costs).threshold, best_in_hindsight(scores, costs)
    marked = np.array([0.5] if bayes is None else [0.5, bayes])
    raw = threshold_costs(scores, costs, np.union1d(_GRID, [*marked, best.threshold]))
    marked_cost = raw.cost[np.searchsorted(raw.threshold, marked)]
    # The far ends can cost many times more than any sensible threshold, and would flatten it.
    sensible = max(marked_cost.max(), min(raw.cost[0], raw.cost[-1]))
    top = min(raw.high.max(), 1.6 * sensible - 0.6 * min(raw.low.min(), 0))
    y = fitted_axis("Cost per case", raw.low.min(), top)
    y = replace(y, high=y.high + 0.12 * (y.high - y.low))

    marks = [band(raw.threshold, raw.low, raw.high, "model", opacity=0.13)]
    if scores.calibrated is not None:
        repaired = threshold_costs(scores.calibrated, costs, raw.threshold)
        marks.append(line(raw.threshold, repaired.cost, "repaired", label="calibrated"))
    marks += [
        line(raw.threshold, raw.cost, "model", label="raw scores"),
        *marker(0.5, "50%", y, 2),
        *marker(best.threshold, f"best in hindsight {percent(best.threshold)}", y, 1, "s1"),
        *([] if bayes is None else marker(bayes, f"Bayes {percent(bayes)}", y, 0, "ink")),
        points(marked, marked_cost, "model", radius=3.5),
        points(best.threshold, best.cost, "s1", radius=3.5),
    ]

    at, above = np.searchsorted(raw.threshold, _STOPS), action_above(costs)
    slid = points(_STOPS, raw.cost[at], "model", radius=6, hollow=True)
    foot = segments(_STOPS, y.low, _STOPS, raw.cost[at], "model", width=1)
    marks += [foot.one_a_frame(), slid.one_a_frame()]
    marks.sort(key=lambda mark: mark.kind == "labels")  # over the other markers' lines
    digits = decimals_for(Estimate(raw.cost.min(), raw.low.mean(), raw.high.mean()))

    def some(chosen: float) -> str:
        """Weighted totals are not numbers of cases, so they are given as shares."""
        total = scores.raw.rows
        return f"{chosen / total:.1%} of" if weighted else f"{chosen:,.0f} of {total:,.0f}"

    captions = [
        f"With a threshold of {raw.threshold[i]:.0%}, the raw scores choose "
        f"“{shorten(actions[above], 24)}” in {some(raw.confusion[i, :, above].sum())} cases, "
        "at a cost of "
        f"{number(raw.cost[i], digits)} per case "
        f"({number(raw.low[i], digits)} to {number(raw.high[i], digits)})."
        for i in at
    ]
    title = "Realised cost against threshold"
    alt = f"{title}. In hindsight the raw scores are cheapest at {percent(best.threshold)}."
    frames = Frames("Threshold", [f"{stop:.0%}" for stop in _STOPS], 50, captions)
    x = Axis(f"Threshold on {score_name}", percent=True)
    return Chart(title, alt, x, y, marks, aspect=1.25, frames=frames)


def promises_chart(rules: Mapping[str, tuple[Outcome, str]]) -> Chart:
    """For each named rule and its tone, the cost promised beside the cost delivered."""
    ends = [[o.promised, o.cost.low, o.cost.high] for o, _ in rules.values()]
    x = fitted_axis("Cost per case", ends)
    marks: list[Mark] = []
    for row, (name, (outcome, tone)) in enumerate(rules.items()):
        cost, digits = outcome.cost, decimals_for(outcome.cost)
        promises = [f"Promises {number(outcome.promised, digits)}"]
        delivers = [f"Delivers {number(cost.value, digits)}"]
        marks += [
            labels(x.low, -row, name, tone, anchor="start", dx=4, dy=20),
            boxes(cost.low, cost.high, -row - 0.09, -row + 0.09, tone, opacity=0.25),
            segments(outcome.promised, -row, cost.value, -row, tone, width=1),
            points(outcome.promised, -row, tone, radius=6, hollow=True, tips=promises),
            points(cost.value, -row, tone, radius=4.5, tips=delivers),
        ]
    title = "Promised and delivered cost"
    caption = (
        "A ring is the cost that the scores promise. A dot is the cost that they deliver, "
        "with its 95% interval."
    )
    y = Axis(low=0.6 - len(rules), high=0.7, ticks={})
    return Chart(title, f"{title}, as in the table.", x, y, marks, aspect=1.9, caption=caption)
