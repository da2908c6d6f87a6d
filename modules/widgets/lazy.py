"""Starting the parts of a page late, so that a visit pays for what it sees.

Shiny pauses a hidden output, but reads the source of each one that it registers. That takes longer
than most outputs take to draw.
"""

from collections.abc import Callable, Mapping
from typing import Any

from shiny import reactive
from shiny.session import require_active_session

Server = Callable[[], object]


def start_when_shown(shown: Callable[[], str], servers: Mapping[str, Server | None]) -> None:
    """Start each server when its key is first `shown`."""
    asleep = dict(servers)

    @reactive.effect(priority=2)
    def wake() -> None:
        if start := asleep.pop(shown(), None):
            with reactive.isolate():
                start()


def start_when(wanted: Callable[[], object], server: Server) -> None:
    @reactive.effect(priority=2)
    def wake() -> None:
        if wanted():
            wake.destroy()
            with reactive.isolate():
                server()


def start_when_seen(server: Server, *outputs: str) -> None:
    """Start it when any of these outputs is first displayed."""
    browser = require_active_session(None).clientdata
    start_when(lambda: any(browser.output_hidden(id) is False for id in outputs), server)


def when_seen(renderer: Callable[[Any], object]) -> Callable[[Server], None]:
    """`@when_seen(render.ui)` is `@render.ui` for an output that is not on the first screen."""
    return lambda draw: start_when_seen(lambda: renderer(draw), draw.__name__)
