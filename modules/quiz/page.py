from htmltools import Tag, tags
from shiny import Inputs, Outputs, Session, module

from ..widgets.context import PageContext


@module.ui
def quiz_ui() -> Tag:
    return tags.h1("Quiz")


@module.server
def quiz_server(input: Inputs, output: Outputs, session: Session, context: PageContext) -> None:
    pass
