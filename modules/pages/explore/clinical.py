"""The fold with what a clinical paper reports: further measures, and two more figures."""

from htmltools import Tag, TagChild, tags
from shiny import Inputs, Outputs, Session, module, render, ui

from ...charts.drawing.marks import Chart
from ...charts.figure import figure
from ...charts.options import FigureOptions
from ...charts.views import VIEWS
from ...text.blocks import explained, fold, stack
from ...text.measures import measure_rows
from ...widgets.chart import chart_output, render_chart
from ...widgets.lazy import when_seen
from .figure_controls import Options, figure_controls_server, figure_controls_ui
from .measure_tables import measure_tables
from .section import Explored

_VIEWS = [view for view in VIEWS.values() if view.clinical]


@module.ui
def clinical_ui() -> Tag:
    figures = [_figure_ui(view.name, view.title, view.how_to_read) for view in _VIEWS]
    return fold(
        "Further measures and figures for a clinical paper",
        ui.output_ui("measures"),
        tags.div(figures, class_="split"),
    )


@module.server
def clinical_server(
    input: Inputs, output: Outputs, session: Session, shown: Explored
) -> list[Options]:
    """Returns how each figure is drawn, which never waits for `unfolded`."""

    @when_seen(render.ui)
    def measures() -> TagChild:
        rows = measure_rows(shown.unfolded())
        return measure_tables("Further", [row for row in rows if row.measure.shown == "folded"])

    return [_figure_server(view.name, shown, view.name) for view in _VIEWS]


@module.ui
def _figure_ui(title: str, how_to_read: str) -> Tag:
    return stack(
        tags.h3(title),
        chart_output("chart"),
        explained("How to read the picture", how_to_read),
        fold("Title, labels and limits", figure_controls_ui("figure")),
    )


@module.server
def _figure_server(
    input: Inputs, output: Outputs, session: Session, shown: Explored, view: str
) -> Options:
    options = figure_controls_server("figure", shown, lambda: FigureOptions(view))

    @when_seen(render_chart)
    def chart() -> Chart:
        return figure(shown.unfolded(), options())

    return options
