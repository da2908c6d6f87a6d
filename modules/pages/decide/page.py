"""Decide: what should I do, given the costs, and what does miscalibration cost me?"""

from functools import partial

from htmltools import TagChild, TagList, tags
from shiny import Inputs, Outputs, Session, module

from ...text.blocks import assets
from ...widgets import controls
from ...widgets.context import PageContext
from ...widgets.lazy import start_when_shown
from .calculator import calculator_server, calculator_ui
from .own_data import own_data_server, own_data_ui
from .pooling import pooling_server, pooling_ui

_TABS = {"data": "Your data", "calculator": "Calculator", "pooling": "Pooling"}


@module.ui
def decide_ui() -> TagList:
    parts: dict[str, TagChild] = {
        "calculator": calculator_ui(),
        "data": own_data_ui(),
        "pooling": pooling_ui(),
    }
    return TagList(
        assets("css/decide.css", "js/pages/decide.js", "js/pages/decide-layout.js"),
        tags.h1("What should I do?", class_="visually-hidden"),
        controls.page_tabs("tab", _TABS, "calculator"),
        [controls.shown_when("tab", key, part, class_="decide-tab") for key, part in parts.items()],
    )


@module.server
def decide_server(input: Inputs, output: Outputs, session: Session, context: PageContext) -> None:
    servers = {
        "data": partial(own_data_server, input, context),
        "calculator": partial(calculator_server, input),
        "pooling": partial(pooling_server, input),
    }
    start_when_shown(input.tab, servers)
