"""Which model is better?"""

from htmltools import Tag, TagChild, tags
from shiny import Inputs, Outputs, Session, module, render, req, ui

from calib_core.breakdown.models import ModelComparison, compare_models
from calib_core.metrics.assessment import Assessment, by_model, rebin

from ...charts.drawing.marks import Chart
from ...charts.parts import model_overlay, part_diagrams
from ...text.blocks import fold, split, stack
from ...text.models import differences_table, models_table, models_words
from ...widgets.background import Job, Work
from ...widgets.chart import chart_output, render_chart
from .section import Explored


@module.ui
def models_ui() -> Tag:
    return stack(
        tags.h2("Which model is better?"),
        split(chart_output("overlay"), ui.output_ui("finding")).add_class("with-table"),
        fold("Each model's measures", ui.output_ui("measures")),
        fold("Each model's own diagram", chart_output("diagrams", titled=True)),
    )


@module.server
def models_server(input: Inputs, output: Outputs, session: Session, shown: Explored) -> None:
    @Job
    def assessed() -> Work[dict[str, Assessment]]:
        req(shown.data().models)
        return shown.parts(by_model)

    @Job
    def compared() -> Work[ModelComparison]:
        each, main = assessed(), shown.binned()

        def run(_: object) -> ModelComparison:
            models = main.predictions.models
            assert models
            parts = {name: rebin(part, main.bins, main.strategy) for name, part in each.items()}
            return compare_models(models, parts, main.predictions.model)

        return Work(run)

    @render_chart
    def overlay() -> Chart:
        return model_overlay(compared(), shown.logit())

    @render.ui
    def finding() -> TagChild:
        return models_words(compared()), differences_table(compared())

    @render.ui
    def measures() -> TagChild:
        return models_table(compared())

    @render_chart
    def diagrams() -> list[Chart]:
        return part_diagrams(compared().each, shown.logit())
