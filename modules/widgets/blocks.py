"""Small pieces of page: notices, folds, tables. Strings are always text, never HTML."""

from collections.abc import Iterable, Sequence
from typing import Literal

from htmltools import HTMLDependency, Tag, TagChild, head_content, tags


def assets(*paths: str) -> HTMLDependency:
    """A page's own stylesheets and script modules, by their paths under www/."""
    return head_content(
        *(
            tags.link(rel="stylesheet", href=f"static/{path}")
            if path.endswith(".css")
            else tags.script(type="module", src=f"static/{path}")
            for path in paths
        )
    )


def lead(*children: TagChild) -> Tag:
    """The one sentence that reads the picture."""
    return tags.p(*children, class_="lead")


def hint(*children: TagChild) -> Tag:
    return tags.p(*children, class_="hint")


def notice(*children: TagChild, kind: Literal["info", "problem", "good"] = "info") -> Tag:
    return tags.div(*children, class_=f"notice {kind}", role="alert" if kind == "problem" else None)


def fold(summary: str, *children: TagChild) -> Tag:
    """Folded-away detail. Outputs inside compute nothing until it is opened."""
    return tags.details(tags.summary(summary), stack(*children), class_="fold")


def stack(*children: TagChild) -> Tag:
    return tags.div(*children, class_="stack")


def row(*children: TagChild) -> Tag:
    return tags.div(*children, class_="row")


def split(picture: TagChild, beside: TagChild, *, wide_first: bool = False) -> Tag:
    """Two columns on a desktop, one under the other on a phone."""
    return tags.div(picture, beside, class_="split wide-first" if wide_first else "split")


def with_hint(main: TagChild, *smaller: str) -> TagChild:
    """A table cell's value with small print under it: an interval, a definition."""
    return [main, *(tags.span(text, class_="hint") for text in smaller if text)]


def table(
    label: str, header: Sequence[TagChild], rows: Iterable[Sequence[TagChild]], note: str = ""
) -> Tag:
    """A table whose first column names its rows. It scrolls sideways if it must."""
    body = [tags.tr(tags.th(name, scope="row"), *map(tags.td, cells)) for name, *cells in rows]
    return tags.div(
        tags.table(
            tags.caption(note) if note else None,
            tags.thead(tags.tr(*(tags.th(cell, scope="col") for cell in header))),
            tags.tbody(body),
        ),
        class_="table-scroll",
        role="group",
        aria_label=label,
        tabindex=0,
    )
