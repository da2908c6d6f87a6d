"""Explore: can I trust these probabilities?"""

from dataclasses import replace
from functools import cache, partial

from htmltools import TagChild, TagList, tags
from shiny import Inputs, Outputs, Session, module, reactive, render, ui

from calib_core.basics.progress import Progress
from calib_core.metrics.assessment import Assessment, examine, rebin, unfold
from calib_core.metrics.binning import DEFAULT_BINS

from ...charts.drawing.marks import Chart
from ...charts.figure import figure
from ...charts.options import FigureOptions
from ...charts.views import VIEWS
from ...charts.views.view import ALL_BINS
from ...exports.export import download_name
from ...text.blocks import (
    assets,
    fold,
    hint,
    lead,
    opening,
    pooling_notice,
    row,
    section,
)
from ...text.labels import label_line, main_verdict
from ...text.measures import BY_CHANCE, interval_note, measure_rows
from ...widgets import controls
from ...widgets.background import Job, Work
from ...widgets.chart import chart_output, render_chart
from ...widgets.context import PageContext, is_small
from ...widgets.downloads import Download, download_button, slow_download
from ...widgets.files import model_line
from ...widgets.lazy import start_when_seen, when_seen
from .abstention import abstention_server, abstention_ui, asked_target
from .clinical import clinical_server, clinical_ui
from .figure_controls import figure_controls_server, figure_controls_ui
from .groups import groups_server, groups_ui
from .labels import labels_server, labels_ui
from .many_classes import many_classes_server, many_classes_ui
from .measure_tables import measure_tables
from .models import models_server, models_ui
from .section import Caution, Explored, Section
from .trend import asked_period, trend_server, trend_ui

_VIEWS = {key: view for key, view in VIEWS.items() if not view.clinical}
_SECTIONS = (
    Section("labels", labels_ui, labels_server, lambda data: data.labels),
    Section("models", models_ui, models_server, lambda data: data.models),
    Section("groups", groups_ui, groups_server, lambda data: data.groups),
    Section("trend", trend_ui, partial(trend_server, place=0), lambda data: data.covariates),
    # A grouping column with too many values to be one.
    Section("second_trend", trend_ui, partial(trend_server, place=1), lambda d: d.covariates[1:]),
    Section(
        "abstain",
        partial(abstention_ui, folded=False),
        partial(abstention_server, folded=False),
        lambda data: data.kind != "binary",
    ),
    Section("classes", many_classes_ui, many_classes_server, lambda d: d.kind == "multiclass"),
)
_STRATEGIES = {"width": "Equal width", "mass": "Equal mass: the same number of rows in each"}


@module.ui
def explore_ui() -> TagList:
    views = {key: view.title for key, view in _VIEWS.items()}
    bins = controls.slider("bins", "Bins", ALL_BINS[0], ALL_BINS[-1], DEFAULT_BINS, live=False)
    picture = TagList(
        controls.page_tabs("view", views),
        chart_output("diagram", slider="bins"),
        controls.shown_when("view", tuple(key for key in _VIEWS if _VIEWS[key].binned), bins),
    )
    words = TagList(
        tags.h1("Can I trust these probabilities?", class_="visually-hidden"),
        ui.output_ui("verdict", aria_live="polite"),
        ui.output_ui("cautions"),
        ui.output_ui("sections"),
    )
    repair = tags.a("Repair these scores", href="#calibrate", class_="btn primary")
    logit = "They spread out scores near 0 or 1, and work best with equal-mass bins."
    settings = TagList(
        row(repair, download_button("report", "Download a report")).add_class("next-step"),
        tags.div(data_dock=""),
        fold(
            "How to read the picture; binning, axes and labels",
            [controls.shown_when("view", key, hint(v.how_to_read)) for key, v in _VIEWS.items()],
            controls.choice("strategy", "Bin edges", _STRATEGIES, look="radios"),
            controls.toggle("logit", "Logit axes", hint=logit),
            figure_controls_ui("figure"),
        ),
    )
    return TagList(
        assets("css/explore.css", "js/pages/explore.js"),
        opening(words, picture, settings).add_class("explorer"),
        [controls.only_for(s.id, s.ui(s.id), class_="section optional") for s in _SECTIONS],
        section(
            "The measures",
            ui.output_ui("measures"),
            clinical_ui("clinical"),
            controls.only_for("binary", abstention_ui("abstain_fold", folded=True)),
        ),
    )


@module.server
def explore_server(input: Inputs, output: Outputs, session: Session, context: PageContext) -> None:
    @Job
    def assessed() -> Work[Assessment]:
        data = context.predictions()
        return Work(
            lambda progress: examine(data, folded=False, progress=progress), quick=is_small(data)
        )

    @Job
    def unfolded() -> Work[Assessment]:
        whole = assessed()
        return Work(lambda _: unfold(whole), quick=is_small(whole.predictions))

    @Job
    def binned() -> Work[Assessment]:
        whole, bins, strategy = assessed(), _bins(input), input.strategy()
        if (bins, strategy) == (whole.bins, whole.strategy):
            return Work(lambda _: whole, quick=True)
        quick = whole.classwise is None or is_small(whole.predictions)
        return Work(lambda _: rebin(whole, bins, strategy), quick=quick)

    def chosen_view() -> FigureOptions:
        return FigureOptions(input.view() if input.view() in _VIEWS else "bins", input.logit())

    shown = Explored(assessed, binned, unfolded, input.logit)
    options = figure_controls_server("figure", shown, chosen_view)
    clinical_options = clinical_server("clinical", shown)

    @render_chart
    def diagram() -> Chart:
        if options().statistics:
            return figure(unfolded(), options(), input.strategy())
        # The other 99 binnings are most of the work, so they wait until the slider is reached for.
        if VIEWS[options().view].still and not ("sliding" in input and input.sliding()):
            return figure(binned(), options(), still=True)
        return figure(assessed(), options(), input.strategy())

    @render.ui
    def verdict() -> TagChild:
        return _verdict(assessed())

    @when_seen(render.ui)
    def measures() -> TagChild:
        return _measures(binned())

    @slow_download
    def report() -> Download:
        data, reading, bins = context.predictions(), context.reading(), _bins(input)
        data = replace(data, period=asked_period(input, session.ns("trend")("period")))
        choice = reading.shared_choice if reading else None
        part = "abstain_fold" if data.kind == "binary" else "abstain"
        target = asked_target(input[session.ns(part)("target")]())
        strategy, figures = input.strategy(), [options(), *(each() for each in clinical_options)]

        def write(progress: Progress) -> str:
            from ...reporting import build_report

            return build_report(
                data,
                bins=bins,
                strategy=strategy,
                figures=figures,
                choice=choice,
                target_error=target,
                progress=progress,
            )

        return Download(download_name(data.name, "report.html"), write, long=not is_small(data))

    @cache
    def started(part: Section) -> Caution | None:
        with reactive.isolate():
            return part.server(part.id, shown)

    abstaining = partial(abstention_server, "abstain_fold", shown, folded=True)
    start_when_seen(abstaining, session.ns("abstain_fold")("finding"))

    def suited() -> dict[str, Caution | None]:
        """Most data suits few sections, so their servers start only when some does."""
        parts = () if assessed.error() else _SECTIONS
        return {part.id: started(part) for part in parts if part.suits(shown.data())}

    @render.ui
    def sections() -> TagChild:
        return controls.showing(*suited(), "" if assessed.error() else shown.data().kind)

    @render.ui
    def cautions() -> TagChild:
        return pooling_notice(caution() for caution in suited().values() if caution)


def _bins(input: Inputs) -> int:
    return min(int(input.bins()), ALL_BINS[-1])


def _verdict(assessment: Assessment) -> TagList:
    verdict, data = main_verdict(assessment), assessment.predictions
    truth = data.true_error
    known = tags.span(f"true error, which is {truth or 0:.4f}", class_="tone-truth")
    return TagList(
        lead(tags.strong(f"{verdict.headline}:"), f" {verdict.reason}"),
        label_line(assessment),
        model_line(data),
        hint(verdict.evidence),
        hint(data.read_as).add_class("read-as") if data.read_as else None,
        [hint(tags.strong(note)) for note in data.left_out],
        None if truth is None else hint("A simulation knows its ", known, "."),
    )


def _measures(assessment: Assessment) -> TagList:
    # The number of events stands beside the verdict.
    rows = [row for row in measure_rows(assessment) if row.measure.name != "events"]
    return TagList(
        measure_tables("Main", [row for row in rows if row.measure.shown != "folded"]),
        hint(f"Press a measure to see what it means. {interval_note(assessment)} {BY_CHANCE}"),
    )
