"""Where each case has several labels, the menu of the one that the pages work on."""

from collections.abc import Callable

from htmltools import Tag
from shiny import Inputs, Outputs, Session, module, reactive, req, ui

from calib_core.breakdown.labels import JudgedLabels, examine_labels
from calib_core.samples.predictions import Predictions

from ..widgets.background import Job, Work
from .part_menus import PartMenus


@module.ui
def label_menu_ui() -> Tag:
    return ui.output_ui("menu", class_="contents")


@module.server
def label_menu_server(
    input: Inputs,
    output: Outputs,
    session: Session,
    given: Callable[[], Predictions],
    menus: PartMenus,
) -> Callable[[], Predictions]:
    """Returns `given`, or else its chosen label, which at first is the worst."""

    @Job
    def judged() -> Work[JudgedLabels]:
        labels = given().labels
        req(labels)
        assert labels
        return Work(lambda progress: examine_labels(labels, folded=False, progress=progress))

    def asked() -> str:
        name = input.label() if "label" in input else ""
        return name if name in judged().each else ""

    def names() -> list[str]:
        return [each.name for each in judged().results] if given().labels else []

    about = "The worst comes first. The picture, Calibrate and Decide work on this one."
    menus.add("menu", "label", about, names, asked)

    @reactive.calc
    def predictions() -> Predictions:
        return judged().choose(asked()) if given().labels else given()

    return predictions
