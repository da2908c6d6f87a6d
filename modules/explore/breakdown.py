"""The same diagram and measures for each model, or for each group of rows."""

from dataclasses import dataclass, replace

from htmltools import Tag, TagChild, TagList, tags
from shiny import Inputs, render, ui

from calib_core.assessment import Assessment, assess, by_group, by_model
from calib_core.binnings import bin_ranked
from calib_core.predictions import Predictions

from ..charts.marks import Chart
from ..charts.measure_text import binning_name, interval, number
from ..charts.reliability import axes_for, reliability_chart, shorten
from ..widgets.background import Job, Progress, Work
from ..widgets.blocks import hint, stack, table, with_hint
from ..widgets.chart import chart_output, render_chart
from ..widgets.context import PageContext

_MOST_PICTURES = 12


def breakdown_ui() -> Tag:
    return tags.div()


def breakdown_server(input: Inputs, context: PageContext) -> None:
    pass
