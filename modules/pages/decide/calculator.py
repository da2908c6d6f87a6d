"""The calculator: one case, one cost matrix, one best action."""

import contextlib

import numpy as np
from htmltools import TagChild, TagList, tags
from shiny import Inputs, reactive, render, ui
from shiny.types import SilentCancelOutputException

from ...charts.costs import costs_chart, probabilities_at
from ...charts.drawing.marks import Chart
from ...text.blocks import hint, opening
from ...widgets import controls
from ...widgets.chart import chart_output, render_chart
from ...widgets.lazy import when_seen
from . import editor, prior, working
from .presets import PRESETS
from .sheet import CostSheet, read_sheet, with_probabilities


def calculator_ui() -> TagList:
    shares = editor.shares_editor("costs", "p", "How probable is each class?", "Probability")
    return TagList(
        editor.sheet_control("costs", next(iter(PRESETS.values()))),
        editor.preset_buttons("costs", PRESETS),
        opening(
            ui.output_ui("answer", aria_live="polite"),
            chart_output("picture", pick=True),
            shares,
            editor.matrix_editor("costs"),
        ),
        ui.output_ui("sums"),
        prior.prior_ui(),
    )


def calculator_server(input: Inputs) -> None:
    @reactive.calc
    def sheet() -> CostSheet:
        return read_sheet(input.costs())

    @render.ui
    def answer() -> TagChild:
        return working.answer(sheet())

    @render_chart
    def picture() -> Chart:
        costs, p = sheet().costs.values, sheet().p.values
        if costs is None or (p is None and len(costs) > 3):
            raise SilentCancelOutputException  # the last picture stays while a cell is half typed
        return costs_chart(costs, sheet().classes, sheet().actions, p)

    @render.ui
    def costs_notes() -> TagChild:
        return working.cost_notes(sheet())

    @render.ui
    def p_notes() -> TagChild:
        return editor.problem_notes(sheet().p.problems)

    @render.ui
    def sums() -> TagChild:
        costs, p = sheet().costs.values, sheet().p.values
        if costs is None:
            return None
        return tags.div(
            None if p is None else working.arithmetic(sheet(), p, costs),
            working.threshold_working(sheet(), costs) if len(costs) == 2 else None,
            class_="columns",
        )

    @reactive.effect
    @reactive.event(input.picture_pick)
    def move_to_click() -> None:
        pick, classes = input.picture_pick(), len(sheet().classes)
        with contextlib.suppress(LookupError, TypeError, ValueError):
            p = probabilities_at(classes, float(pick["x"]), float(pick["y"]))
            if p is not None and np.isfinite(p).all():
                controls.update_control("costs", with_probabilities(input.costs(), p))

    @when_seen(render.ui)
    def old_notes() -> TagChild:
        return editor.problem_notes(sheet().old.problems)

    @when_seen(render.ui)
    def new_notes() -> TagChild:
        return editor.problem_notes(sheet().new.problems or prior.contradiction(sheet()))

    @when_seen(render_chart)
    def shifted() -> list[Chart]:
        shift = prior.shift_of(sheet())
        return prior.shift_charts(shift) if shift else []

    @when_seen(render.ui)
    def shift_working() -> TagChild:
        shift = prior.shift_of(sheet())
        return prior.shift_working(shift) if shift else hint("Correct the marked cells to see it.")
