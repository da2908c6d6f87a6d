"""The Try tab's last section: one score, followed through one method's map."""

from collections.abc import Callable

from htmltools import Tag, tags
from scipy.special import expit
from shiny import Inputs, reactive

from calib_core.calibrators import CALIBRATORS
from calib_core.teaching.map_curves import has_raw_scores
from calib_core.teaching.trials import Trial, Trials

from ...charts import trials
from ...charts.drawing.marks import Chart
from ...text.blocks import hint, section
from ...widgets import controls
from ...widgets.background import Job
from ...widgets.chart import chart_output, render_chart
from .layout import when_done

PICTURES = ("before", "mapped", "after")
_BEST = {"best": "The best"}


def follow_ui() -> Tag:
    slider = controls.slider(
        "follow", "Score to follow", 0, 1, 0.9, step=0.02, percent=True, live=False
    )
    pictures = [chart_output(id, slider="follow", titled=True, pick=True) for id in PICTURES]
    return section(
        "Follow one score",
        hint("Move the slider, or click a picture. The row's point slides sideways."),
        tags.div(slider, controls.menu("through", "Through", _BEST), class_="row calibrate-sticky"),
        tags.div(pictures, class_="calibrate-three"),
    )


def follow_server(input: Inputs, trials_job: Job[Trials]) -> None:
    offered: dict[str, str] = {}

    def of_chosen(draw: Callable[[Trials, Trial], Chart]) -> list[Chart] | Chart:
        tried = when_done(trials_job)
        trial = next((t for t in tried.trials if t.recipe.method == input.through()), tried.best)
        return draw(tried, trial) if trial else []

    @render_chart
    def before() -> Chart:
        nonlocal offered
        shown = when_done(trials_job)
        titles = {t.recipe.method: CALIBRATORS[t.recipe.method].title for t in shown.trials}
        if _BEST | titles != offered:
            offered = _BEST | titles
            controls.update_control("through", options=offered)
        return trials.before_chart(shown)

    @render_chart
    def mapped() -> Chart | list[Chart]:
        return of_chosen(trials.through_chart)

    @render_chart
    def after() -> Chart | list[Chart]:
        return of_chosen(trials.after_chart)

    def follow_clicks(picture: str) -> None:
        @reactive.effect
        @reactive.event(input[f"{picture}_pick"])
        def move_slider() -> None:
            place, shown = input[f"{picture}_pick"](), when_done(trials_job)
            x = place.get("x") if isinstance(place, dict) else None
            if not isinstance(x, int | float):
                return
            if picture == "mapped" and has_raw_scores(shown.data):
                x = float(expit(trials.axes_of_maps(shown).x.value_at(x)))
            controls.update_control("follow", x)

    for picture in PICTURES:
        follow_clicks(picture)
