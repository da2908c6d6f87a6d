"""Uploading a file of scores."""

from collections.abc import Callable

from htmltools import Tag, TagChild
from shiny import Inputs, Outputs, Session, module, reactive, render, ui

from ..widgets.background import Job, Work
from ..widgets.blocks import stack
from ..widgets.files import drop_zone, upload_of
from .limits import Limits
from .reader import Reading, interpret, read_table


@module.ui
def upload_ui(limits: Limits) -> Tag:
    label = "Drop a file here, choose one, or paste a table"
    zone = drop_zone(
        "file", label, max_bytes=limits.upload_bytes, hint=limits.describe(), main=True
    )
    return stack(zone, ui.output_ui("status"))


@module.server
def upload_server(
    input: Inputs, output: Outputs, session: Session, limits: Limits
) -> Callable[[], Reading | None]:
    """Returns the last file that was read without an error."""
    accepted = reactive.value[Reading | None](None)

    @Job
    def reading() -> Work[Reading | None]:
        upload = upload_of(input.file())
        if upload is None:
            return Work(lambda _: None, quick=True)
        return Work(lambda _: interpret(read_table(upload.path, name=upload.name, limits=limits)))

    @reactive.effect
    def accept() -> None:
        if not (reading.running() or reading.cancelled() or reading.error()):
            accepted.set(reading())

    @render.ui
    def status() -> TagChild:
        return reading.status_ui()

    return accepted
