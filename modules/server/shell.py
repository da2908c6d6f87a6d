"""The frame around the pages: the header, the data bar, and which page is awake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from htmltools import HTML, Tag, TagChild, tags
from shiny import Inputs, Outputs, Session, ui

from ..data_bar.picker import picker_server, picker_ui
from ..reader.limits import Limits
from ..text.blocks import assets, hint, notice
from ..widgets.context import PageContext
from ..widgets.dialog import confirmation_dialog, dialog
from ..widgets.lazy import start_when_shown
from .upload_faults import explain_a_full_folder

_DEPENDENCIES = "<!-- dependencies -->"
_SHARED = "The link restores this page and its controls. Uploaded data is never part of it."


@dataclass(frozen=True)
class Page:
    """A Shiny module. `key` is its namespace and its address, so links depend on it.

    A page without a `server` runs wholly in the browser, so the static site can hold it.
    """

    key: str
    title: str
    ui: Callable[[str], TagChild]
    server: Callable[[str, PageContext], object] | None = None
    uses_data: bool = False


def shell_ui(pages: Sequence[Page], limits: Limits) -> Any:
    """The whole document. The first page is the front page."""
    head = tags.head(
        tags.meta(charset="utf-8"),
        tags.title("Calibration Lab"),
        tags.meta(name="viewport", content="width=device-width, initial-scale=1"),
        tags.link(rel="icon", href="static/icon.svg"),
        tags.script(src="static/js/core/theme.js"),
        HTML(_DEPENDENCIES),
    )
    sections = [
        tags.div(
            page.ui(page.key),
            data_page=page.key,
            data_uses_data="" if page.uses_data else None,
            data_served="" if page.server else None,
            hidden=True,
        )
        for page in pages
    ]
    newer = "This link was made by a newer Calibration Lab, so its settings were not applied."
    offline = "The connection is lost, and the app is trying again. An upload must be chosen again."
    refused = notice(
        "Part of this link could not be used: ",
        tags.span(),
        ". The nearest value, or the usual one, stands in its place.",
    )
    main = tags.main(
        tags.div(refused, id="refused-link", role="status", hidden=True),
        tags.div(notice(newer), id="newer-link", hidden=True),
        tags.div(notice(offline, kind="problem"), id="offline", hidden=True),
        picker_ui("data", limits),
        sections,
        id="route",
        tabindex=-1,
    )
    own = assets(
        "css/base.css", "css/chart.css", "css/formulas.css", "css/app.css", "js/core/app.js"
    )
    tray = tags.aside(id="job-tray", aria_label="Work in progress")
    body = tags.body(own, header(pages), main, tray, share_dialog(_SHARED), confirmation_dialog())
    document = tags.html(head, body, lang="en").render()
    return ui.page_html(
        f"<!DOCTYPE html>\n{document['html']}",
        extra_deps=document["dependencies"],
        deps_replace_pattern=_DEPENDENCIES,
    )


def shell_server(
    pages: Sequence[Page], limits: Limits
) -> Callable[[Inputs, Outputs, Session], None]:
    def server(input: Inputs, output: Outputs, session: Session) -> None:
        session.allow_reconnect("force")
        explain_a_full_folder(session)
        predictions, reading = picker_server("data", limits)
        context = PageContext(predictions, reading, lambda: str(input.route()))
        servers = {p.key: p.server and partial(p.server, p.key, context) for p in pages}
        start_when_shown(lambda: context.route().split("/")[0], servers)

    return server


def header(pages: Sequence[Page]) -> Tag:
    links = [tags.a(page.title, href=f"#{page.key}") for page in pages]
    icon = tags.img(src="static/icon.svg", alt="")
    return tags.header(
        tags.a(icon, "Calibration Lab", href=f"#{pages[0].key}", class_="brand"),
        tags.nav(links, class_="site-nav", aria_label="Pages"),
        tags.div(
            tags.button("Share", id="share", class_="btn quiet"),
            tags.button("Theme", id="theme", class_="btn quiet", title="Light or dark"),
            class_="site-tools",
        ),
        class_="site-header",
    )


def share_dialog(what_is_shared: str) -> Tag:
    address = tags.input(
        id="share-address", type="text", readonly=True, data_shiny_no_bind_input=""
    )
    return dialog(
        "share-dialog",
        "Share what is on screen",
        tags.p(tags.label(tags.span("Link", class_="field-label"), address)),
        tags.div(notice("Copied.", kind="good"), id="share-copied", hidden=True),
        hint(what_is_shared),
    )
