"""The By hand tab for one score: move Platt's or beta's parameters, and watch the log loss."""

import math
from collections.abc import Mapping
from functools import partial

from htmltools import Tag, TagChild, TagList, tags
from shiny import Inputs, reactive, render, ui

from calib_core.metrics.measures.registry import MEASURES
from calib_core.samples.predictions import Predictions
from calib_core.teaching.by_hand import Attempt, HandFit
from calib_core.teaching.map_curves import has_raw_scores

from ...charts.drawing.axes import round_up
from ...charts.drawing.marks import Chart
from ...charts.maps import map_axes, map_chart, map_line, observed_dots
from ...text.blocks import hint, lead, opening, stack, table, with_hint
from ...text.methods import parameters_text
from ...text.wording import counted, number
from ...widgets import controls
from ...widgets.background import Job, Work
from ...widgets.chart import chart_output, render_chart
from ...widgets.lazy import when_seen
from .layout import on_change, reveal_button, revealed, when_done

_CLOSE_ENOUGH = 1.002
_MAPS = {"platt": "Platt", "beta": "Beta"}
_BETA_SLIDERS = {
    "a": ("a: the bend at the low end", 1, 0.01),
    "b": ("b: the bend at the high end", 1, 0.01),
    "c": ("c: the shift up or down", 0, 0.02),
}
_USUAL_REACH = 5.0


def by_hand_ui() -> Tag:
    beta = [
        hint("The map is σ(a·ln s − b·ln(1 − s) + c). With a = b = 1 and c = 0, nothing changes."),
        # They are there from the start, for links, and are drawn again to reach the optimum.
        ui.output_ui("beta_sliders", container=partial(tags.div, _beta_sliders(_USUAL_REACH, {}))),
    ]
    platt = hint("The map is σ(w(s − m)), where s is the score and σ is the logistic function.")
    return opening(
        ui.output_ui("hand_reading", aria_live="polite"),
        chart_output("hand_map"),
        controls.choice("hand", "Map", _MAPS, show_label=False),
        controls.shown_when("hand", "platt", platt, ui.output_ui("platt_sliders")),
        controls.shown_when("hand", "beta", beta),
        reveal_button("reveal"),
        ui.output_ui("hand_losses"),
    )


def by_hand_server(input: Inputs, sample: Job[Predictions]) -> None:
    @Job
    def fits() -> Work[tuple[HandFit, dict[str, Attempt | None]]]:
        data = sample()

        def run(_: object) -> tuple[HandFit, dict[str, Attempt | None]]:
            split = HandFit.of(data)
            return split, {method: split.optimum(method) for method in _MAPS}

        return Work(run, quick=True)

    def hand_fit() -> HandFit:
        return when_done(fits)[0]

    def optimum(method: str | None = None) -> Attempt | None:
        return when_done(fits)[1].get(method or input.hand())

    ranges = on_change(lambda: _platt_ranges(hand_fit(), optimum("platt")))
    reach = on_change(lambda: _beta_reach(optimum("beta")))

    @reactive.calc
    def yours() -> Attempt:
        if input.hand() == "beta":
            return hand_fit().beta(input.a(), input.b(), input.c())
        return hand_fit().platt(input.w(), input.m())

    @render.ui
    def platt_sliders() -> Tag:
        (w_low, w_high), (m_low, m_high) = ranges()
        # Too steep and too far left, so that there is always something to find.
        w, m = 0.1 * w_low + 0.9 * w_high, 0.6 * m_low + 0.4 * m_high
        w_step, m_step = round_up((w_high - w_low) / 500), round_up((m_high - m_low) / 500)
        return stack(
            controls.slider("w", "w: the steepness", w_low, w_high, w, step=w_step),
            controls.slider("m", "m: the midpoint", m_low, m_high, m, step=m_step),
        )

    @when_seen(render.ui)
    def beta_sliders() -> Tag:
        most = reach()
        with reactive.isolate():
            return _beta_sliders(most, {name: input[name]() for name in _BETA_SLIDERS})

    @render_chart
    def hand_map() -> Chart:
        best, axes = optimum(), map_axes(hand_fit().train, hand_fit().grid)
        marks = [map_line(yours().curve, "yours"), observed_dots(hand_fit().observed, axes)]
        if best and revealed(input.reveal()):
            marks.insert(0, map_line(best.curve, "optimum", "ink", dashed=True))
        rows = counted(hand_fit().train.cases, "row")
        caption = f"Each dot is the frequency in one bin of the {rows} to fit on."
        return map_chart(marks, axes, title="Your map", caption=caption)

    @render.ui
    def hand_reading() -> TagChild:
        if fits.error():
            return fits.status_ui()
        shown = revealed(input.reveal()) and _solution(optimum(), hand_fit().unchanged())
        return TagList(_reading(yours(), optimum()), hint(shown) if shown else None)

    @render.ui
    def hand_losses() -> TagChild:
        attempts = {"Unchanged": hand_fit().unchanged(), "Yours": yours()}
        if (best := optimum()) and revealed(input.reveal()):
            attempts["Optimum for this shape"] = best
        return _losses(attempts)


def _reading(yours: Attempt, best: Attempt | None) -> Tag:
    close = best and yours.own.value <= best.own.value * _CLOSE_ENOUGH
    advice = "Bend the curve through the dots to lower it."
    advice = "That is within 0.2% of the optimum." if close else advice
    return lead("Your log loss is ", tags.strong(number(yours.own.value)), f". {advice}")


def _solution(best: Attempt | None, unchanged: Attempt) -> str:
    if best is None:
        return (
            "There is no optimum. One score divides these rows into their two classes, so a "
            "steeper curve always fits them better. It would be far too sure on new rows."
        )
    text = f"The optimum is {parameters_text(best.parameters)}."
    if unchanged.own.value < best.own.value - 5e-5:
        text += " The unchanged scores do better still, because this shape cannot leave them alone."
    return text


def _beta_sliders(reach: float, values: Mapping[str, float]) -> Tag:
    def slider(name: str, label: str, default: float, step: float) -> Tag:
        low, value = -reach if name == "c" else 0, values.get(name, default)
        return controls.with_default(
            controls.slider(name, label, low, reach, value, step=step), default
        )

    return stack(*(slider(name, *details) for name, details in _BETA_SLIDERS.items()))


def _beta_reach(best: Attempt | None) -> float:
    farthest = max(map(abs, best.parameters.values())) if best else 0
    return round_up(max(1.1 * farthest, _USUAL_REACH))


def _losses(attempts: dict[str, Attempt]) -> Tag:
    loss = MEASURES["log_loss"]
    rows = [
        [name, loss.format(attempt.own.value), with_hint(*loss.texts(attempt.held_out))]
        for name, attempt in attempts.items()
    ]
    header = [loss.label, "Rows to fit on", "Held out, with 95% interval"]
    return table(loss.label, header, rows, loss.explanation)


def _platt_ranges(hand_fit: HandFit, best: Attempt | None) -> tuple[tuple[float, float], ...]:
    """Round ranges that hold the optimum, and seldom change when the data does."""
    raw = has_raw_scores(hand_fit.train)
    low, high = (float(hand_fit.grid[0]), float(hand_fit.grid[-1])) if raw else (0.0, 1.0)
    found = best.parameters if best else {}
    w, span = found.get("w", 0), high - low
    steepest = round_up(max(1.5 * abs(w), 20 / span))
    m = min(max(found.get("m", low), low - 5 * span), high + 5 * span)
    unit = round_up(span / 5) if raw else 0.5
    m_range = unit * math.floor(min(low, m) / unit), unit * math.ceil(max(high, m) / unit)
    return (-steepest if w < 0 else 0, steepest), m_range
