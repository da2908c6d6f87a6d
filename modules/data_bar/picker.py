"""The bar in which the current data set is chosen, once for Explore, Calibrate and Decide."""

from collections.abc import Callable

from htmltools import Tag, TagChild, tags
from shiny import Inputs, Outputs, Session, module, reactive, render, ui

from calib_core.samples.predictions import Predictions

from ..examples.example_sets import EXAMPLES, example
from ..reader import Reading
from ..reader.limits import Limits
from ..text.blocks import hint, row, stack
from ..text.wording import shorten, size_and_kind
from ..widgets import controls
from ..widgets.background import Job, Work
from ..widgets.lazy import start_when_shown, when_seen
from ..widgets.workers import WORKERS
from .label_menu import label_menu_server, label_menu_ui
from .part_menus import PartMenus
from .simulator_panel import simulation_work, simulator_ui
from .upload_panel import drop_ui, preview_ui, settings_ui, upload_server
from .uploaded_table import Interpretation

_SOURCES = {
    "simulation": "Simulate two classes",
    "classes": "Simulate many",
    "example": "Examples",
    "upload": "Your file",
}
_WITH_PARTS = ("example", "upload")


@module.ui
def picker_ui(limits: Limits) -> Tag:
    examples = row(controls.menu("example", "Example", EXAMPLES), ui.output_ui("credit"))

    def for_upload(*children: TagChild) -> Tag:
        return controls.shown_when("source", "upload", controls.private(*children))

    menus = [ui.output_ui("model_menu", class_="contents"), label_menu_ui("labels")]
    # See www/js/core/data-bar.js.
    docked = tags.div(
        controls.shown_when("source", ("simulation", "classes"), simulator_ui()),
        controls.shown_when("source", "example", examples),
        for_upload(preview_ui("upload")),
        controls.shown_when("source", _WITH_PARTS, menus, class_="contents"),
        id="data-docked",
        class_="stack",
    )
    return tags.details(
        tags.summary("Data", ui.output_ui("name", inline=True)),
        stack(
            controls.choice("source", "Source of the data", _SOURCES, show_label=False),
            for_upload(drop_ui("upload", limits)),
            tags.div(docked),
            for_upload(settings_ui("upload")),
        ).add_class("card"),
        id="data-bar",
        data_watch="upload-file",
        hidden=True,
    )


@module.server
def picker_server(
    input: Inputs, output: Outputs, session: Session, limits: Limits
) -> tuple[Callable[[], Predictions], Callable[[], Reading | None]]:
    """Returns the current predictions, and the uploaded file behind them if there is one."""
    WORKERS.warm_up()
    accepted = reactive.value[Callable[[], Interpretation | None]](lambda: None, name="accepted")
    start_when_shown(
        input.source, {"upload": lambda: accepted.set(upload_server("upload", limits))}
    )

    def uploaded() -> Interpretation | None:
        return accepted()()

    # While "Your file" has no file yet, the data that was on screen stays.
    source = reactive.value("simulation", name="source")

    @reactive.effect(priority=1)
    def follow_source() -> None:
        if input.source() != "upload":
            source.set(input.source())

    @Job
    def prepared() -> Work[Predictions]:
        if source() == "example":
            key = input.example()
            return Work(lambda _: example(key), quick=True)
        return simulation_work(input, many=source() == "classes")

    shown_upload = reactive.value[Reading | None](None, name="shown_upload")

    @reactive.effect(priority=1)
    def follow_upload() -> None:
        file = uploaded() if input.source() == "upload" else None
        shown_upload.set(file.reading if file else None)

    @reactive.calc
    def model_names() -> tuple[str, ...]:
        if upload := shown_upload():
            return tuple(upload.each_model)
        known = source() == "example" and input.example() in EXAMPLES
        return tuple(models.each) if known and (models := example(input.example()).models) else ()

    # Empty for the first model, so that the menu's arrival recomputes nothing.
    other_model = reactive.value("", name="other_model")

    @reactive.effect(priority=1)
    def follow_model() -> None:
        asked = input.model() if "model" in input else ""
        name = asked if asked in model_names()[1:] else ""
        with reactive.isolate():
            if name != other_model():
                other_model.set(name)

    about = "The verdict, Calibrate and Decide work on this one."
    menus = PartMenus(lambda: input.source() in _WITH_PARTS, shown_upload)
    menus.add("model_menu", "model", about, model_names, other_model)

    @reactive.calc
    def reading() -> Reading | None:
        upload, name = shown_upload(), other_model()
        return upload.of_model(name) if upload and name in upload.each_model else upload

    @reactive.calc
    def of_model() -> Predictions:
        if upload := reading():
            return upload.predictions
        data, name = prepared(), other_model()
        return data.models.choose(name) if data.models and name in data.models.each else data

    predictions = label_menu_server("labels", of_model, menus)

    @render.ui
    def name() -> TagChild:
        file = uploaded()
        if input.source() == "upload" and file is None:
            return tags.strong("No file is loaded")
        data = predictions()
        return tags.span(
            tags.strong(data.name),
            tags.span(" · ", class_="after-name"),
            size_and_kind(data),
            f" · model: {shorten(data.model, 40)}" if data.models else None,
            data_kind=data.kind,
            data_file=file.overview.token if file else None,
        )

    @when_seen(render.ui)
    def credit() -> TagChild:
        return hint(" ".join(predictions().notes))

    @reactive.calc
    def reading_of_label() -> Reading | None:
        upload = reading()
        return upload.of_label(predictions().label) if upload and upload.each_label else upload

    return predictions, reading_of_label
