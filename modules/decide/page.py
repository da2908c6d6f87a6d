from htmltools import Tag, tags
from shiny import Inputs, Outputs, Session, module

from ..widgets.context import PageContext


@module.ui
def decide_ui() -> Tag:
    return tags.h1("Decide")


@module.server
def decide_server(input: Inputs, output: Outputs, session: Session, context: PageContext) -> None:
    pass
