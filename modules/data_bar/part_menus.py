"""The menus that choose a part of a data set: one of its models, or one of its labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from htmltools import TagChild
from shiny import reactive, render
from shiny.session import require_active_session

from ..text.blocks import row
from ..text.wording import short_names
from ..widgets import controls
from ..widgets.lazy import start_when


@dataclass(frozen=True)
class PartMenus:
    """A simulation has no parts, so no menu is `needed`. An `uploaded` one stays out of links."""

    needed: Callable[[], bool]
    uploaded: Callable[[], object]

    def add(
        self,
        output: str,
        id: str,
        about: str,
        offered: Callable[[], Sequence[str]],
        chosen: Callable[[], str],
    ) -> None:
        def menu() -> TagChild:
            if not (names := offered()):
                return None
            with reactive.isolate():
                value = chosen() or names[0]
            options = dict(zip(names, short_names(names, 50), strict=True))
            control = controls.menu(id, id.capitalize(), options, value, hint=about)
            if self.uploaded():
                return controls.private(control, class_="row")
            return row(controls.with_default(control, names[0]))

        # A link's choice needs its menu, even while the bar is shut.
        register = require_active_session(None).output(id=output, suspend_when_hidden=False)
        start_when(self.needed, lambda: register(render.ui(menu)))
