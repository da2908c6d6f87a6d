"""The Class page and the phones' routes."""

from htmltools import Tag

from ..widgets.context import PageContext
from .database import default_path
from .limits import ClassLimits
from .page import class_server, class_ui
from .routes import phone_routes
from .school import School


class Classroom:
    """`host` is the one that the server listens on, where that is known."""

    def __init__(self, host: str | None = None) -> None:
        self._school = School(default_path(), ClassLimits.from_environment(), host)
        self.routes = phone_routes(self._school)

    def ui(self, id: str) -> Tag:
        return class_ui(id)

    def server(self, id: str, context: PageContext) -> None:
        class_server(id, context, self._school)
