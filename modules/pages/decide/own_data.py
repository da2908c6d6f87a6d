"""Decisions on the current data set: what miscalibration costs."""

import json
from functools import partial

import numpy as np
from htmltools import Tag, TagChild, TagList, tags
from shiny import Inputs, render, req, ui
from shiny.session import require_active_session

from calib_core.basics.progress import Progress
from calib_core.basics.validation import Floats, InputError
from calib_core.calibrators import CALIBRATORS
from calib_core.decisions.costs import cost_threshold
from calib_core.decisions.net_benefit import RANGE_ENDS, decision_curve

from ...charts.decision_curve import decision_curve_chart, ratio_charts
from ...charts.drawing.marks import Chart
from ...charts.rule_costs import promises_chart
from ...exports.calibrated_file import calibrated_csv, guarded_cells, source_rows
from ...exports.export import download_name
from ...text.blocks import explained, fold, hint, notice, opening, row, section, split, stack
from ...text.methods import ONE_SCORE, WHOLE_ROW
from ...text.wording import percent, short_names
from ...widgets import controls
from ...widgets.background import Job, Work
from ...widgets.chart import chart_output, render_chart
from ...widgets.context import PageContext
from ...widgets.controls import only_for
from ...widgets.downloads import Download, download_button, slow_download
from ...widgets.files import model_line
from ...widgets.formula_guard import guard_server, guard_ui
from ...widgets.lazy import start_when_seen, when_seen
from . import editor, findings
from .asking import asking_server, asking_ui
from .base_rate import shares_text
from .cost_stops import miss_slider, stops_server
from .prepared_data import has_choice, own_shares
from .presets import MANY_CLASSES, TWO_CLASSES
from .sheet import CostSheet
from .state import DecisionState
from .working import cost_notes, no_answer

_TASKS = {"matrix": "A cost for each mistake", "refer": "Accept or refer"}
_VECTORS = {key: title for key, title in WHOLE_ROW.items() if CALIBRATORS[key].traits.sums_to_one}
_HOW = "How to read the pictures"
_ON_THRESHOLDS = (
    "The Bayes threshold comes from the costs alone, and is the best one if the scores are "
    "calibrated. The best in hindsight was chosen on these very rows, so its cost is optimistic. "
    "While costs and priors stay fixed, a tuned threshold is enough; calibration is what lets "
    "them change."
)
_SCALED = (
    "Here the two mistakes' costs are scaled to add up to 1: a {} costs c more than the right "
    "action, and a {} 1\u00a0−\u00a0c more. That makes c the Bayes threshold."
)
_ON_RATIOS = {
    "pair": _SCALED.format("false alarm", "miss"),
    "refer": _SCALED.format("wrong answer accepted", "right one referred"),
}
_ON_NET_BENEFIT = (
    "A threshold says how you weigh the two mistakes: at 10%, finding one positive case is worth "
    "nine false alarms. Net benefit is the share of true positives, less the share of false "
    "positives at that weight."
)


def own_data_ui() -> Tag:
    threshold = controls.slider(
        "threshold", "Try a threshold", 0, 1, 0.5, step=0.01, percent=True, live=False
    )
    picture = [chart_output("data_picture", slider="threshold"), only_for("pair refer", threshold)]
    results = [
        opening(ui.output_ui("finding", aria_live="polite"), picture, _settings()),
        section(
            "What each rule promises and delivers",
            split(ui.output_ui("rules"), only_for("pair refer", chart_output("promises"))),
            fold("The confusion matrix of each rule", ui.output_ui("confusions")),
            class_="decide-result",
        ),
        section(
            "What if the costs were different?",
            [only_for(mode, explained(_HOW, text)) for mode, text in _ON_RATIOS.items()],
            only_for("pair refer", chart_output("ratios")),
            only_for("many", hint("These curves need two outcomes. Choose “Accept or refer”.")),
            class_="decide-result",
        ),
        only_for("pair refer", _decision_curve_ui()),
    ]
    return tags.div(
        editor.sheet_control("pair", TWO_CLASSES),
        editor.sheet_control("many", MANY_CLASSES),
        # Off unless the app turns it on, as a link from before there was a question shows costs.
        tags.div(controls.toggle("ask", "Ask for the costs"), hidden=True),
        tags.div(
            only_for("choice", controls.choice("task", "Decision", _TASKS, show_label=False)),
            ui.output_ui("offer"),
            ui.output_ui("progress"),
            class_="row decide-offer",
        ),
        controls.shown_when("ask", "true", asking_ui()),
        controls.shown_when("ask", "false", results, class_="decide-told"),
        class_="decide-data",
    )


def _decision_curve_ui() -> Tag:
    ends = {f"{end:g}": percent(end) for end in RANGE_ENDS}
    lowest = {"0": "0%"} | {key: text for key, text in ends.items() if key != "1"}
    limits = row(
        controls.menu("benefit_from", "Lowest threshold", lowest),
        controls.menu("benefit_to", "Highest threshold", {"auto": "Where the scores end"} | ends),
    )
    body = split(chart_output("benefit"), stack(limits, explained("Net benefit", _ON_NET_BENEFIT)))
    return section("The decision curve", body, class_="decide-result")


def _base_rate_ui() -> Tag:
    rate = controls.text_field("base_rate", "New base rate", placeholder="such as 5%", maxlength=40)
    shares = controls.text_field(
        "class_shares", "New share of each class, separated by commas", maxlength=400
    )
    return fold(
        "If the classes will be more or less common",
        only_for("pair", rate),
        only_for("many", shares),
        ui.output_ui("base_rate_notes", aria_live="polite"),
        guard_ui("as_typed"),
    )


def _settings() -> TagList:
    why = "Accepting costs 1 if the answer is wrong and nothing if it is right."
    referral = controls.slider(
        "referral", "Cost of referring a case", 0.01, 0.99, 0.1, step=0.01, hint=why
    )
    return TagList(
        stack(only_for("pair", miss_slider()), only_for("refer", referral)),
        stack(
            only_for("pair", editor.matrix_editor("pair", copy_from="costs")),
            only_for("many", editor.matrix_editor("many", copy_from="costs")),
            only_for("pair many", _base_rate_ui()),
            fold(
                "How the scores are calibrated",
                only_for("pair refer", controls.menu("method", "Method", ONE_SCORE, "beta")),
                only_for("many", controls.menu("vector_method", "Method", _VECTORS, "temperature")),
            ),
            only_for("pair refer", explained("The Bayes threshold", _ON_THRESHOLDS)),
        ),
    )


def own_data_server(input: Inputs, context: PageContext) -> None:
    state = DecisionState(input, context)
    start_when_seen(partial(asking_server, state), "question")
    start_when_seen(partial(stops_server, input, state), "stops")
    start_when_seen(partial(_base_rate_server, input, state, context), "base_rate_notes")

    @render.ui
    def offer() -> TagChild:
        data = context.predictions()
        return tags.div(
            findings.what_is_offered(data),
            model_line(data),
            controls.showing(state.mode(), "choice" * has_choice(data)),
        )

    @render.ui
    def progress() -> TagChild:
        return state.calibrated.status_ui() or state.prepared.status_ui()

    @render.ui
    def pair_notes() -> TagChild:
        return _notes(sheet) if (sheet := state.sheet()) and state.mode() == "pair" else None

    # The matrix that asks for the costs needs the class names while these notes are hidden.
    @require_active_session(None).output(suspend_when_hidden=False)
    @render.ui
    def many_notes() -> TagChild:
        return _notes(sheet) if (sheet := state.sheet()) and state.mode() == "many" else None

    @render.ui
    def finding() -> TagChild:
        typed = state.sheet()
        waiting = typed and typed.costs.problems
        return no_answer("costs") if waiting else findings.finding(state.costed())

    @render_chart
    def data_picture() -> Chart:
        # Threshold pictures do not wait for `costed`, so they follow a drag even when it is slow.
        ready, (costs, actions) = state.prepared(), state.matrix()
        if ready.scores is None:
            return promises_chart(findings.score_rules(state.costed()))
        return findings.threshold_picture(ready, costs, actions)

    @when_seen(render_chart)
    def promises() -> Chart:
        return promises_chart(findings.score_rules(state.costed()))

    @when_seen(render.ui)
    def rules() -> TagChild:
        return findings.rules_table(state.costed())

    @when_seen(render.ui)
    def confusions() -> TagChild:
        return findings.confusion_tables(state.costed())

    @when_seen(render_chart)
    def ratios() -> list[Chart]:
        curves, (costs, actions) = state.prepared().curves, state.matrix()
        return ratio_charts(curves, actions[:2], _present(costs)) if curves else []

    @when_seen(render_chart)
    def benefit() -> Chart | list[Chart]:
        scores, (costs, actions) = state.prepared().scores, state.matrix()
        if scores is None:
            return []
        ends = {f"{end:g}": end for end in RANGE_ENDS}
        limits = ends.get(input.benefit_from(), 0.0), ends.get(input.benefit_to())
        curve = decision_curve(scores, *limits)
        return decision_curve_chart(curve, actions[:2], _present(costs))


def _base_rate_server(input: Inputs, state: DecisionState, context: PageContext) -> None:
    @render.ui
    def base_rate_notes() -> TagChild:
        data, shares = context.predictions(), state.shares()
        own = hint(f"In this data, the cases are {shares_text(data.classes, own_shares(data))}.")
        if isinstance(shares, InputError):
            return stack(own, notice(f"{shares} For now the data's own is used.", kind="problem"))
        if shares is None or state.prepared().calibrated is None:
            return own
        return stack(
            own,
            row(download_button("corrected_csv", "Corrected probabilities (CSV)")),
            hint(
                "The file holds the calibrated probabilities, corrected for the new base rate. "
                "Use them with the Bayes threshold as it is. The correction assumes that each "
                "class looks the same as before."
            ),
        )

    @slow_download
    def corrected_csv() -> Download:
        ready, data, reading = state.prepared(), context.predictions(), context.reading()
        req((corrected := ready.calibrated) is not None)
        as_typed = input.as_typed() is True

        def write(progress: Progress) -> bytes:
            assert corrected is not None
            table, rows = source_rows(data, reading)
            kept = rows[ready.origin]
            return calibrated_csv(
                table, kept, corrected, data.classes, as_typed=as_typed, progress=progress
            ).data

        return Download(download_name(data.name, "corrected.csv"), write)

    @Job
    def risky_cells() -> Work[int]:
        reading = context.reading()
        if reading is None or not isinstance(state.shares(), np.ndarray):
            return Work(lambda _: 0, quick=True)
        return Work(lambda _: guarded_cells(reading.table))

    guard_server(input, "as_typed", risky_cells)


def _present(costs: Floats) -> float | None:
    """The threshold of these costs, if the curves have a place for it."""
    rule = cost_threshold(costs[:, :2])
    return rule.threshold if rule.above else None


def _notes(sheet: CostSheet) -> TagChild:
    """What is wrong with a data set's sheet, and the class names for the script to show."""
    names = json.dumps(short_names(sheet.classes, 30))
    return TagList(tags.span(data_classes=names, hidden=True), cost_notes(sheet))
