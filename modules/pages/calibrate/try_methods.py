"""The Try tab: tick methods, see their maps, and read which one helps."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from htmltools import TagChild, TagList, tags
from shiny import Inputs, reactive, render, ui

from calib_core.calibrators import CALIBRATORS
from calib_core.metrics.binning import DEFAULT_BINS
from calib_core.samples.predictions import Predictions
from calib_core.selection.holdout import Recipe
from calib_core.teaching.trials import Scorecard, Trial, Trials, try_recipes

from ...charts import trials
from ...charts.drawing.marks import Chart
from ...text.blocks import hint, lead, opening, row
from ...text.wording import binning_name, counted, number
from ...widgets import controls
from ...widgets.background import Job, Work
from ...widgets.chart import chart_output, render_chart
from ...widgets.context import PageContext, is_small
from ...widgets.lazy import start_when_seen, when_seen
from .follow_score import PICTURES, follow_server, follow_ui
from .layout import REPAIR, USABLE, data_of, on_change, skipped_notices, when_done
from .method_controls import methods_ui, settings_ui, ticked_recipes
from .trial_errors import errors_table, errors_ui

_SIZES = (10, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_ALL = 0
_QUICK_SCORES = 40_000


def try_ui() -> TagList:
    return TagList(
        opening(
            [ui.output_ui("try_reading", aria_live="polite"), ui.output_ui("try_status")],
            chart_output("maps"),
            methods_ui(),
            row(ui.output_ui("size_control"), controls.seed_button("split", "Split again")),
            settings_ui(),
            row(tags.a("Find the best repair", href=REPAIR, class_="btn primary")),
        ),
        errors_ui(),
        follow_ui(),
    )


def try_server(input: Inputs, context: PageContext) -> None:
    size = reactive.value(_ALL, name="size")
    half = on_change(lambda: data_of(context, *USABLE).cases // 2)

    @reactive.effect(priority=1)
    def follow_size() -> None:
        size.set(input.size())

    @render.ui
    def size_control() -> TagChild:
        most = half()
        stops: dict[float, str] = {n: f"{n:,}" for n in _SIZES if n < most}
        stops[_ALL] = "half the data"
        with reactive.isolate():
            value = size() if size() in stops else _ALL
        slider = controls.stop_slider("size", "Rows to fit on", stops, value)
        return controls.with_default(slider, _ALL) if len(stops) > 1 else None

    @Job
    def trials_job() -> Work[Trials]:
        data = data_of(context, *USABLE)
        recipes = ticked_recipes(input, data)
        rank = max((recipe.r for recipe in recipes), default=1)
        seed = controls.seed_of(input.split())
        run = partial(try_recipes, data, recipes, size=size() or None, rank=rank, seed=seed)
        return Work(lambda progress: run(progress=progress), quick=_is_quick(data, recipes))

    @render.ui
    def try_status() -> TagChild:
        return trials_job.status_ui()

    @render.ui
    def try_reading() -> TagChild:
        return reading(when_done(trials_job))

    @render_chart
    def maps() -> Chart:
        return trials.maps_chart(when_done(trials_job))

    @when_seen(render_chart)
    def optimism() -> Chart | list[Chart]:
        tried = when_done(trials_job)
        return trials.optimism_chart(tried) if tried.trials else []

    @when_seen(render.ui)
    def errors() -> TagChild:
        return errors_table(when_done(trials_job))

    start_when_seen(partial(follow_server, input, trials_job), *PICTURES)


def reading(tried: Trials) -> TagList:
    skipped = skipped_notices(tried.skipped)
    if tried.best is None:
        none_fitted = "No ticked method could be fitted."
        return TagList(lead(none_fitted if skipped else "Tick a method to see its map."), skipped)
    remarks = [hint(remark) for remark in _remarks(tried)]
    evidence = hint(_evidence(tried, tried.best))
    return TagList(lead(_sentence(tried, tried.best)), evidence, remarks, skipped)


def _remarks(tried: Trials) -> list[str]:
    """What the fits say of themselves, once each. The table marks those that did not converge."""
    said = (remark for trial in tried.trials if trial.converged for remark in trial.remarks)
    return list(dict.fromkeys(said))


def _sentence(tried: Trials, best: Trial) -> TagChild:
    name, gain = tags.strong(best.recipe.label), best.gain
    if gain.low > 0:
        old, new = tried.followed.probability, best.followed
        at = int((abs(new - old) * tried.followed.bin_rows).argmax())
        many = tried.data.kind == "multiclass"
        after = np.interp(old[at], best.curve.x, best.curve.y) if many else new[at]
        turns = "On average it turns" if many else "It turns a score of"
        return [name, f" improves these scores. {turns} {old[at]:.0%} into {after:.0%}."]
    if gain.high < 0:
        return ["On new rows, even the best ticked method, ", name, ", makes the scores worse."]
    alone = ", is not clearly better than leaving the scores alone."
    return ["On new rows the best ticked method, ", name, alone]


def _evidence(tried: Trials, best: Trial) -> str:
    def ece(card: Scorecard) -> str:
        return number(card.measures["ece"].value, 3)

    before, fitted_on = tried.held_out_before, counted(tried.own_before.cases, "row")
    text = (
        f"It was fitted on {fitted_on} and measured on {before.cases:,} others, where ECE "
        f"goes from {ece(before)} to {ece(best.held_out)} ({binning_name(DEFAULT_BINS)})."
    )
    overfitted = max(tried.trials, key=lambda trial: trial.optimism)
    if overfitted.optimism > 0.5:
        text += (
            f" {overfitted.recipe.label} looks better than it is: {ece(overfitted.own)} on its own "
            f"rows, and {ece(overfitted.held_out)} on new ones."
        )
    return text


def _is_quick(data: Predictions, recipes: Sequence[Recipe]) -> bool:
    traits = [CALIBRATORS[recipe.method].traits for recipe in recipes]
    trained = any(each.needs_vectors and not each.parametric for each in traits)
    scores = data.y_prob.size * data.cases / data.rows
    return is_small(data) and not trained and scores * max(len(recipes), 1) <= _QUICK_SCORES
