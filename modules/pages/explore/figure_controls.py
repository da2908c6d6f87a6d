"""The fields that make a figure fit for a paper: a title, labels, limits and an inset."""

from collections.abc import Callable
from dataclasses import replace

from htmltools import TagChild, TagList, tags
from shiny import Inputs, Outputs, Session, module, reactive, render, ui

from calib_core.basics.validation import InputError

from ...charts.figure import check_limits
from ...charts.options import FigureOptions, read_limit
from ...charts.views import VIEWS
from ...text.blocks import hint, notice
from ...widgets import controls
from ...widgets.lazy import when_seen
from .section import Explored

_LONGEST = 200
Options = Callable[[], FigureOptions]


@module.ui
def figure_controls_ui() -> TagList:
    def axis(key: str, name: str) -> TagChild:
        return tags.div(
            controls.text_field(f"{key}_label", f"{name} label", maxlength=_LONGEST),
            controls.text_field(f"{key}_from", "From", placeholder="auto"),
            controls.text_field(f"{key}_to", "To", placeholder="auto"),
            class_="figure-axis",
        )

    return TagList(
        controls.text_field("title", "Title", maxlength=_LONGEST),
        axis("x", "Horizontal"),
        axis("y", "Vertical"),
        hint("Write a limit as 20% or 0.2. The downloads show what you set here."),
        ui.output_ui("problem"),
        controls.toggle("statistics", "Show the main statistics in the figure"),
    )


@module.server
def figure_controls_server(
    input: Inputs, output: Outputs, session: Session, shown: Explored, base: Options
) -> Options:
    """`base`, with what was typed. Limits that cannot be used are explained, and left out."""

    @reactive.calc
    def checked() -> tuple[FigureOptions, str]:
        texts = {name: input[name]()[:_LONGEST].strip() for name in ("title", "x_label", "y_label")}
        options = replace(base(), **texts, statistics=input.statistics())
        typed = [input[name]() for name in ("x_from", "x_to", "y_from", "y_to")]
        view = VIEWS[options.view]
        if not "".join(typed).strip():
            return options, ""
        if not (view.diagram or view.between):
            return options, "The limits are for scores, so this view does not use them."
        try:
            x_from, x_to, y_from, y_to = map(read_limit, typed)
            limited = replace(options, x_limits=(x_from, x_to), y_limits=(y_from, y_to))
            check_limits(shown.whole(), limited)
        except InputError as error:
            return options, str(error)
        return limited, ""

    @when_seen(render.ui)
    def problem() -> TagChild:
        return notice(checked()[1]) if checked()[1] else None

    return lambda: checked()[0]
