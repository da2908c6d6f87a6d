from htmltools import Tag, tags
from shiny import Inputs, Outputs, Session, module

from ..widgets.context import PageContext


@module.ui
def calibrate_ui() -> Tag:
    return tags.h1("Calibrate")


@module.server
def calibrate_server(
    input: Inputs, output: Outputs, session: Session, context: PageContext
) -> None:
    pass
