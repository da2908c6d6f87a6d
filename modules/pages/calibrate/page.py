"""Calibrate: how do I repair these probabilities, and which method is best here?"""

from functools import cache, partial

from htmltools import Tag, TagChild, tags
from shiny import Inputs, Outputs, Session, module, render, ui

from calib_core.samples.predictions import Predictions
from calib_core.teaching.map_curves import sample_rows

from ...reader.limits import Limits
from ...text.blocks import assets, hint
from ...widgets import controls
from ...widgets.background import Job, Work
from ...widgets.context import PageContext, is_small
from ...widgets.lazy import start_when_seen, start_when_shown, when_seen
from .applying import apply_server, apply_ui
from .by_hand import by_hand_server, by_hand_ui
from .comparing import compare_server, compare_ui
from .how_many_classes import class_workings_server, class_workings_ui
from .how_one_score import workings_server, workings_ui
from .layout import USABLE, Shape, data_of, obstacle_note, only_for, shape_of
from .splitting import splitting_server
from .take_home import take_home_server, take_home_ui
from .temperature import temperature_server, temperature_ui
from .try_methods import try_server, try_ui

_TABS = {
    "home": "Repair",
    "compare": "Compare",
    "try": "Try",
    "hand": "By hand",
    "how": "How it works",
}


@module.ui
def calibrate_ui() -> Tag:
    def tab(key: str, *children: TagChild) -> Tag:
        return controls.shown_when("tab", key, *children, class_=f"stack calibrate-{key}")

    limits = Limits.from_environment()
    return tags.div(
        assets("css/calibrate.css"),
        tags.h1("How do I repair these probabilities?", class_="visually-hidden"),
        controls.page_tabs("tab", _TABS, "try"),
        ui.output_ui("obstacle"),
        tab("try", only_for(USABLE, try_ui())),
        tab("hand", only_for("one", by_hand_ui()), only_for("many", temperature_ui())),
        tab("how", only_for("one", workings_ui()), only_for("many", class_workings_ui())),
        controls.shown_when("tab", ("hand", "how"), only_for(USABLE, ui.output_ui("sampled"))),
        tab("compare", only_for(USABLE, compare_ui(limits))),
        tab("home", only_for(USABLE, take_home_ui()), apply_ui(limits)),
        class_="calibrate",
    )


@module.server
def calibrate_server(
    input: Inputs, output: Outputs, session: Session, context: PageContext
) -> None:
    def sample(shape: Shape) -> Work[Predictions]:
        """The teaching pictures follow sliders, so on large data they use a sample."""
        data = data_of(context, shape)
        return Work(lambda _: sample_rows(data), quick=is_small(data) and data.design.plain)

    samples = {shape: Job(partial(sample, shape)) for shape in USABLE}

    @when_seen(render.ui)
    def sampled() -> TagChild:
        data = data_of(context, *USABLE)
        rows = samples[shape_of(data)]().cases
        text = f"These pictures use {rows:,} of the {data.cases:,} rows, drawn at random."
        return hint(text) if rows < data.cases else None

    @render.ui
    def obstacle() -> TagChild:
        return obstacle_note(context)

    def by_hand() -> None:
        by_hand_server(input, samples["one"])
        start_when_seen(partial(temperature_server, input, samples["many"]), "heat_slider")

    def workings() -> None:
        workings_server(input, samples["one"])
        class_workings_server(input, samples["many"])

    @cache
    def repair() -> None:
        limits = Limits.from_environment()
        splitting = splitting_server(input, context, limits)
        comparison_job = compare_server(input, context, splitting)
        fitted = take_home_server(input, context, splitting, comparison_job)
        apply_server(input, context, fitted, limits)

    start_when_shown(
        input.tab,
        {
            "home": repair,
            "compare": repair,
            "try": partial(try_server, input, context),
            "hand": by_hand,
            "how": workings,
        },
    )
