"""Temperature scaling: one row, the diagram and the loss, with a frame for each temperature."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from calib_core.basics.validation import Floats
from calib_core.teaching.many_classes import HeatedRow, TemperatureSweep

from ...text.wording import class_phrase, number, short_names
from ..drawing.axes import Axis
from ..drawing.marks import Chart, Frames, Mark, animate, boxes, labels, line, points, segments
from ..drawing.playback import slider_chart
from ..maps import named_rows
from ..reliability import confidence_axes, reliability_chart


def _frames(temperatures: Sequence[float]) -> Frames:
    return Frames("Temperature", [f"{t:g}" for t in temperatures], temperatures.index(1))


def heated_row_chart(row: HeatedRow, names: Sequence[str]) -> Chart:
    at = -np.arange(len(row.classes))

    def share_labels(p: Floats) -> Mark:
        inside_if_long = np.where(p > 0.82, p - 0.22, p)
        return labels(inside_if_long, at, [f"{q:.0%}" for q in p], anchor="start", dx=5)

    marks = [
        animate([boxes(0, p, at - 0.3, at + 0.3, "repaired", opacity=0.55) for p in row.heated]),
        segments(row.given, at - 0.4, row.given, at + 0.4, "model"),
        animate([share_labels(p) for p in row.heated]),
    ]
    caption = "The blue marks are the probabilities as given. "
    caption += f"The true class is {class_phrase(names[row.label])}."
    if len(names) > len(at):
        caption += f" These are the {len(at)} highest of {len(names):,} classes."
    y = named_rows(short_names((names[k] for k in row.classes), 11))
    x, title = Axis("Probability", percent=True), "One row"
    return Chart(
        title, f"{title}. {caption}", x, y, marks, caption=caption, frames=_frames(row.temperatures)
    )


def heated_diagram(sweep: TemperatureSweep) -> Chart:
    frames = _frames(sweep.temperatures)
    title, axes = "All the held-out rows", confidence_axes()
    draw = partial(reliability_chart, title=title, tone="repaired", counts=False, small=True)
    each = {stop: draw(bins, axes) for stop, bins in zip(frames.stops, sweep.bins, strict=True)}
    alt = f"{title}: the reliability diagram at the chosen temperature."
    return slider_chart(frames.label, each, alt=alt, start=frames.start)


def heat_loss_chart(sweep: TemperatureSweep, revealed: bool) -> Chart:
    """The log loss at the chosen temperature; once `revealed`, at all of them."""
    losses, best, stops = sweep.own_loss, sweep.optimum_loss, sweep.temperatures
    frames = _frames(stops)
    marks = [
        points(1, losses[frames.start], hollow=True),
        points(stops, losses, "repaired", radius=6).one_a_frame(),
    ]
    captions = [
        f"Log loss {number(own)} on the {sweep.train_rows:,} rows to fit on, and "
        f"{number(held_out)} on the {sweep.test.cases:,} held out."
        for own, held_out in zip(losses, sweep.held_out_loss, strict=True)
    ]
    if revealed:
        marks[:0] = [
            line(stops, losses, "ink", width=1.4),
            points(sweep.optimum, best, "ink", radius=3),
            labels(sweep.optimum, best, f"T = {sweep.optimum:.3g}", dy=-15),
        ]
    x = Axis("Temperature", stops[0], stops[-1], "log")
    y = Axis("Log loss", 0.7 * best, 1.1 * max(losses.max(), best), "log")
    title, alt = "The loss to make small", "Log loss against temperature. The caption gives it."
    return Chart(title, alt, x, y, marks, frames=replace(frames, captions=captions))
