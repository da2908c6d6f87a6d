import numpy as np
import pytest
from playwright.sync_api import expect

import calib_core as cc
from calib_core.teaching.lesson_game import FORECASTS, mornings
from calibration_lab.course.contents import chapters, lessons
from calibration_lab.course.figures import figures
from tests.driving import accessibility_faults, go_to, settle
from tests.pages.quiz.keyboard import answer, fits_the_screen, pick, press_on, tab_to


def experiment_of(page, figure):
    return page.locator(".experiment", has=page.locator(f"[data-figure={figure}]"))


def test_the_front_page_is_live_and_has_three_ways_in(visit):
    page = visit()
    caption = page.locator(".front-picture .plot-caption")
    before = caption.inner_text()
    page.get_by_label("Drag to change the forecaster").press("Home")
    expect(caption).not_to_have_text(before)
    assert accessibility_faults(page) == []
    for link, shown in (
        ("Start the course", "[data-lesson=meaning]"),
        ("Open a class", "[data-page=class]"),
        ("Check my scores", "#data-bar .drop-zone"),
    ):
        page.get_by_role("link", name=link).click()
        expect(page.locator(shown).first).to_be_visible()
        page.go_back()


@pytest.mark.parametrize("size", [(390, 700), (1366, 650), (1440, 900)])
def test_the_first_screens_hold_the_ways_in_and_a_whole_question(visit, size):
    page = visit(width=size[0], height=size[1])
    wanted = [page.locator(".front-ways .btn").nth(way) for way in range(3)]
    if laptop := size[0] > 1000:
        wanted += [page.locator(f".front-picture {part}") for part in ("svg", "[type=range]")]
    for part in wanted:
        expect(part).to_be_in_viewport(ratio=1)
    go_to(page, "#quiz")
    expect(page.locator(".quiz-step:visible")).to_contain_text("Over-confident")
    for part in ("svg", ".question-prompt", ".question-actions")[: 3 * laptop]:
        expect(page.locator(f".quiz-step:visible {part}")).to_be_in_viewport(ratio=1)


def test_a_lesson_is_finished_on_a_phone_by_keyboard_and_remembered(visit):
    page = visit(width=390)
    press_on(page, page.locator(".lesson-list a[href='#learn/bins']"))
    experiment = experiment_of(page, "eight-bins")
    pick(page, experiment.locator(".predict"), 2)
    tab_to(page, experiment.locator("[type=range]"))
    page.keyboard.press("ArrowRight")
    expect(experiment.locator(".plot-caption")).to_contain_text("with 3 equal-width bins")
    press_on(page, experiment.locator(".outcome > summary"))
    expect(experiment.locator(".plot-caption")).to_contain_text("0.3000 with 10 equal-width bins")
    expect(experiment.locator(".your-guess")).to_contain_text("Your prediction was right")
    hidden = experiment_of(page, "hidden-error")
    pick(page, hidden.locator(".predict"), 0)
    press_on(page, hidden.locator(".outcome > summary"))
    for place, card in enumerate(page.locator(".lesson .question").all()):
        answer(page, card, rightly=place < 2)
    assert accessibility_faults(page) == []

    page.reload()
    expect(hidden.locator(".your-guess")).to_contain_text("You predicted “No, not with so many")
    expect(hidden.locator(".question-option.right")).to_have_text("Yes, inside the bins")
    expect(hidden.locator(".predict input").first).to_be_disabled()
    expect(hidden.get_by_label("With the truth")).to_be_checked()
    expect(hidden.locator(".plot-caption:visible")).to_contain_text("20 equal-width bins")
    expect(page.locator(".question-verdict strong")).to_have_text(
        ["Right.", "Right.", *["Not quite."] * 3]
    )
    page.get_by_role("link", name="All lessons").click()
    expect(page.locator(".lesson-done:visible")).to_have_count(1)
    expect(page.locator("[data-done=bins]")).to_be_visible()


# What a figure shows: its visible pictures and their captions.
SHOWN = """figure => [...figure.querySelectorAll(".variant:not([hidden]) :is(svg, .plot-caption)")]
    .map((part) => part.innerHTML).join("")"""
KEY_FOR = """control => {
    if (control.type === "range") return control.value === control.max ? "Home" : "End";
    return control.matches(".pills") ? "ArrowRight" : "Enter";
}"""
AS_EXPLAINED = """figure => {
    const { explainedStop, explainedVariant } = figure.dataset;
    const pane = figure.querySelector(".variant:not([hidden])");
    const edges = [...pane.querySelectorAll("[data-explained]")];
    return Boolean(explainedStop || explainedVariant || edges.length)
        && (!explainedStop || pane.querySelector(".chart [type=range]").value === explainedStop)
        && (!explainedVariant || pane.dataset.variant === explainedVariant)
        && edges.every((edge) => edge.value === edge.dataset.explained);
}"""


@pytest.mark.thorough
def test_every_figure_of_every_lesson_is_played_by_keyboard_alone(visit):
    page = visit(width=390, reduced_motion="reduce")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def changes(figure, control, key):
        tab_to(page, control)
        before = figure.evaluate(SHOWN)
        page.keyboard.press(key)
        page.wait_for_function(
            f"([figure, before]) => ({SHOWN})(figure) !== before",
            arg=[figure.element_handle(), before],
        )

    played = set()
    for lesson in lessons():
        page.evaluate("key => { location.hash = `learn/${key}`; }", lesson.key)
        expect(page.locator(".lesson h1")).to_have_text(lesson.title)
        for experiment in page.locator(".experiment").all():
            figure, predict = experiment.locator(".lesson-figure"), experiment.locator(".predict")
            figure.locator("svg:visible").first.wait_for()
            controls = figure.locator(
                ".pills, [type=range]:visible, .draw-again button, .game-buttons"
            )
            if predict.count():
                pick(page, predict, int(predict.get_attribute("data-right")))
            for control in controls.all():
                changes(figure, control, control.evaluate(KEY_FOR))
                played.add(figure.get_attribute("data-figure"))
            if predict.count():
                press_on(page, experiment.locator(".outcome > summary"))
                expect(experiment.locator(".your-guess")).to_contain_text("prediction was right")
                assert figure.evaluate(AS_EXPLAINED), figure.get_attribute("data-figure")
    assert (played, errors) == (set(figures()), [])


@pytest.mark.thorough
def test_every_chapter_has_its_own_link_and_fits_a_phone_even_with_enlarged_text(visit):
    page = visit(width=390, reduced_motion="reduce")
    for key, chapter in chapters().items():
        page.evaluate("key => { location.hash = `learn/${key}`; }", key)
        expect(page.locator(".lesson h1")).to_have_text(chapter.title)
        for summary in page.locator(".outcome > summary").all():
            summary.dispatch_event("click")
        for figure in page.locator(".lesson-figure").all():
            expect(figure.locator("svg:visible path").first).to_be_attached()
        for size in ("200%", ""):
            page.evaluate("size => { document.documentElement.style.fontSize = size; }", size)
            settle(page)
            assert fits_the_screen(page), (key, size)


def test_the_readers_forecasts_return_in_later_lessons_with_the_cores_numbers(visit):
    page = visit("#learn/meaning", width=390)
    expect(page.locator(".stand-in")).to_be_visible()
    p = np.random.default_rng(0).choice(FORECASTS, 20)
    y = np.array([day.rained for day in mornings(0)])
    for day, (said, rained) in enumerate(zip(p, y, strict=True), 1):
        page.get_by_role("button", name=f"{said:.0%}").press("Enter")
        weather = "rained" if rained else "stayed dry"
        told = f"Day {day}: you said {said:.0%}, and it {weather}."
        expect(page.locator(".game-outcome")).to_have_text(told)
        if day == 7:
            page.reload()
    expect(page.locator(".stand-in")).to_be_hidden()
    assert accessibility_faults(page) == []

    def caption_at_the_end(lesson, figure):
        page.evaluate("key => { location.hash = `learn/${key}`; }", lesson)
        page.locator(f"[data-figure={figure}] .chart [type=range]").press("End")
        return page.locator(f"[data-figure={figure}] .plot-caption")

    low = f"it rained on {y[p < 1 / 3].sum()} of {(p < 1 / 3).sum()}"
    expect(caption_at_the_end("meaning", "your-diagram")).to_contain_text(low)
    expect(caption_at_the_end("measures", "your-score")).to_contain_text(f"{cc.brier(y, p):.3f}")
    repaired = cc.make_calibrator("histogram", bins=3).fit(p, y).transform(p)
    after = f"{cc.brier(y, repaired):.3f}"
    expect(caption_at_the_end("maps", "your-repair")).to_contain_text(after)

    page.evaluate("location.hash = 'learn/bins'")
    figure = page.locator("[data-figure=your-bins]")
    expect(figure.locator(".plot-caption")).to_contain_text(f"gap is {cc.ece(y, p, 3):.3f}")
    figure.locator(".handle").first.hover()
    page.mouse.down()
    page.mouse.move(0, figure.locator("svg").bounding_box()["y"] + 50, steps=3)
    page.mouse.up()
    expect(figure.get_by_label("One edge")).to_have_value("5")
    two_bins = sum(abs((y - p)[side].sum()) for side in (p < 0.65, p > 0.65)) / 20
    expect(figure.locator(".plot-caption")).to_contain_text(f"gap is {two_bins:.3f}")

    page.go_back()
    page.evaluate("location.hash = 'learn/meaning'")
    page.get_by_role("button", name="Play again").click()
    expect(page.locator(".game-day")).to_have_text("Day 1 of 20")


def test_the_browsers_tallies_equal_the_cores(visit):
    rng = np.random.default_rng(1)
    games = [
        (rng.integers(0, 2, 20), rng.integers(0, 11, 20) / 10, bins)
        for bins in [1, 2, 3, 5, 10] * 10
    ]
    found = visit().evaluate(
        """async (games) => {
          const tally = await import("./static/js/course/learn/tally.js");
          return games.map(([y, p, bins]) => {
            const days = p.map((said, day) => ({ said, rained: y[day] === 1 }));
            const edges = Array.from({ length: bins - 1 }, (_, edge) => (edge + 1) / bins);
            const repaired = tally.repaired(days, edges).map(({ said }) => said);
            return [tally.ece(days, edges), tally.brier(days), ...repaired];
          });
        }""",
        [[y.tolist(), p.tolist(), bins] for y, p, bins in games],
    )
    for (y, p, bins), numbers in zip(games, found, strict=True):
        repaired = cc.make_calibrator("histogram", bins=bins).fit(p, y).transform(p)
        assert numbers == pytest.approx([cc.ece(y, p, bins), cc.brier(y, p), *repaired], abs=1e-12)


def test_figures_play_without_the_server_and_a_new_draw_keeps_the_slider(visit):
    page = visit("#learn/bins")
    figure = page.locator("[data-figure=noisy-bins]")
    figure.wait_for()
    settle(page)
    page.evaluate(
        """() => {
          const send = WebSocket.prototype.send;
          window.sent = [];
          WebSocket.prototype.send = function (message) {
            if (JSON.parse(message).method !== "ping") sent.push(message);
            send.call(this, message);
          };
        }"""
    )
    figure.locator("[type=range]:visible").press("End")
    first = figure.locator(".plot-caption:visible").inner_text()
    figure.get_by_role("button", name="Draw again").click()
    expect(figure.locator(".plot-caption:visible")).to_contain_text("100 equal-width bins")
    expect(figure.locator(".plot-caption:visible")).not_to_have_text(first)
    settle(page)
    assert page.evaluate("sent") == []


def test_a_term_opens_its_definition_and_has_a_link(visit):
    page = visit("#learn/bins")
    page.get_by_role("button", name="noise floor").click()
    expect(page.locator("#term-noise-floor")).to_contain_text("by luck alone")
    expect(page.locator("#term-noise-floor")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#term-noise-floor")).to_be_hidden()
    expect(page.get_by_role("button", name="noise floor")).to_be_focused()
    page.evaluate("location.hash = '#learn/glossary/threshold'")
    expect(page.locator("dt.found")).to_have_text("Threshold")
    expect(page.locator("dt.found")).to_be_in_viewport()


def test_an_unknown_lesson_offers_the_way_back(visit):
    page = visit("#learn/nothing")
    page.get_by_role("link", name="See all the lessons.").click()
    expect(page.locator(".lesson-list").first).to_be_visible()
