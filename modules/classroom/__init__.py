"""The Class page and the phones' routes."""

from htmltools import Tag, tags
from starlette.routing import BaseRoute

from ..widgets.context import PageContext


class Classroom:
    def __init__(self) -> None:
        self.routes: list[BaseRoute] = []

    def ui(self, id: str) -> Tag:
        return tags.h1("Class")

    def server(self, id: str, context: PageContext) -> None:
        pass
