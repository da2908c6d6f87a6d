"""What acting on the scores gains at every threshold: the decision curve and the cost curves."""

from collections.abc import Sequence

import numpy as np

from calib_core.basics.validation import Floats
from calib_core.decisions.curves import RatioCurves
from calib_core.decisions.net_benefit import DecisionCurve

from ..text.wording import short_names
from .costs import marker
from .drawing.axes import Axis, fitted_axis
from .drawing.marks import Chart, Mark, Tips, band, boxes, captioned, line

_CAPTION = (
    "Higher is better. The scores are useful at the thresholds where their line lies above both "
    "grey lines. The band is a pointwise 95% interval."
)


def threshold_lines(c: Floats, curves: Sequence[Floats], y: Axis, decimals: int) -> list[Mark]:
    """The raw scores' curve and, if there are two, the calibrated one's, with their read-outs."""
    named = list(zip(("raw scores", "calibrated"), ("model", "repaired"), curves, strict=False))
    text = f"Threshold {{0:.{decimals}%}}"
    text += "".join(f"\n{name}: {{{i}:.4f}}" for i, (name, _, _) in enumerate(named, 1))
    tips, reach = Tips(text, [values[1::4] for values in (c, *curves)]), (c[-1] - c[0]) / 100
    return [
        *(line(c, values, tone, label=name) for name, tone, values in named),
        boxes(c[1::4] - reach, c[1::4] + reach, y.low, y.high, "ink", opacity=0, tips=tips),
    ]


def decision_curve_chart(
    curve: DecisionCurve, actions: Sequence[str] = (), present: float | None = None
) -> Chart:
    """`actions` names not acting and acting. `present` marks the threshold of today's costs."""
    c = curve.threshold
    always = [f"always {name}" for name in short_names(actions, 14)]
    nobody, everyone = always or ["treat none", "treat all"]
    benefits = [each for each in (curve.raw, curve.calibrated) if each is not None]
    most = max(float(benefit.max()) for benefit in (curve.everyone, *benefits))
    most = most if most > 0 else 0.1 * curve.high
    x = Axis("Threshold probability", curve.low, curve.high, percent=True)
    y = Axis("Net benefit per case", -0.25 * most, 1.2 * most)

    low, high = np.clip(curve.band, y.low, y.high)
    marks = [
        band(c, low, high, "model", opacity=0.13),
        line([x.low, x.high], [0, 0], "muted", label=nobody, width=1),
        line(c, curve.everyone, "muted", label=everyone, width=1),
        *threshold_lines(c, benefits, y, decimals=2),
    ]
    if present is not None and x.low <= present <= x.high:
        marks += marker(present, "your costs", y)
    return captioned("Decision curve", _CAPTION, x, y, marks, 1.3)


def ratio_charts(curves: RatioCurves, actions: Sequence[str], present: float | None) -> list[Chart]:
    """The cost curve and the saving. `present` marks today's costs."""
    c = curves.threshold
    costs = [each for each in (curves.raw, curves.calibrated) if each is not None]

    def chart(title: str, y: Axis, marks: list[Mark], caption: str) -> Chart:
        here = [] if present is None else marker(present, "your costs", y)
        x = Axis("Bayes threshold c", percent=True)
        return captioned(title, caption, x, y, marks + here, 1.3)

    floor = np.minimum(*curves.always)
    y = fitted_axis("Scaled cost per case", floor, *costs, pad=0.25)
    marks = [
        line(c, curves.hindsight, "s1", dashed=True, width=1),
        *(
            line(c, cost, "muted", label=f"always {name}", width=1)
            for cost, name in zip(curves.always, short_names(actions, 14), strict=True)
        ),
        *threshold_lines(c, costs, y, decimals=1),
    ]
    caption = "Lower is better. The dashed line is the best in hindsight, which is optimistic."
    charts = [chart("Cost curve", y, marks, caption)]
    if curves.saving:
        saving, low, high = curves.saving
        marks = [
            band(c, low, high, "repaired", opacity=0.18),
            line([0, 1], [0, 0], "muted", width=1),
            line(c, saving, "repaired"),
        ]
        caption = (
            "The saving is measurable where its 95% band clears zero. That can happen by chance at "
            "one ratio in twenty."
        )
        y = fitted_axis("Scaled saving per case", low, high, pad=0.15)
        charts.append(chart("What calibrating saves", y, marks, caption))
    return charts
