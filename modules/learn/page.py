from htmltools import Tag, tags
from shiny import Inputs, Outputs, Session, module

from ..widgets.context import PageContext


@module.ui
def learn_ui() -> Tag:
    return tags.h1("Learn")


@module.server
def learn_server(input: Inputs, output: Outputs, session: Session, context: PageContext) -> None:
    pass
