import json
import re

from playwright.sync_api import expect

from calibration_lab.course.questions.bank import named_question
from tests.course.questions.links import keys_in, names_in
from tests.driving import accessibility_faults, set_control, settle
from tests.pages.quiz.keyboard import answer, fits_the_screen, press_on

LINK = "quiz/v1/2/7/read-bin+draw-diagram+finer-bins"
STORE = "calibration-lab.progress:/"


def current(page):
    return page.locator(".quiz-step:visible .question")


def click_answer(page):
    current(page).locator("[name=choice]").first.check()
    current(page).locator("[name=confidence]").last.check()
    current(page).get_by_role("button", name="Check").click()


def stored(page):
    return page.evaluate("key => localStorage.getItem(key)", STORE)


def bins_row(page):
    return page.locator("#quiz-standings tr", has_text="Bins")


def test_a_quiz_is_finished_on_a_phone_by_keyboard_and_remembered(visit):
    page = visit(f"#{LINK}", width=390)
    for rightly in (True, True, False):
        assert accessibility_faults(page) == []
        answer(page, current(page), rightly=rightly)
        assert fits_the_screen(page)
        press_on(page, page.locator(".quiz-next:visible button"))
    for _ in ("now", "after a reload"):
        results = page.locator(".quiz-results")
        expect(results).to_contain_text("2 of 3 right")
        expect(results).to_contain_text("Too few answers to tell")
        expect(results).to_contain_text("Brier score 0.277")
        expect(results.get_by_role("img", name="At 90% sure: 2 right of 3")).to_be_visible()
        expect(bins_row(page)).to_contain_text("1 of 2")
        assert accessibility_faults(page) == []
        page.reload()


def test_the_page_opens_on_a_question_whose_link_gives_the_same_quiz(visit):
    page = visit("#quiz")
    expect(current(page)).to_be_visible()
    link, questions = page.url.split("#")[1], page.locator("#quiz-round").text_content()
    assert len(keys_in(link)) == 10
    expect(current(page).locator("svg")).to_be_visible()
    assert visit(f"#{link}").locator("#quiz-round").text_content() == questions

    page.get_by_role("button", name="Question 4").click()
    page.locator(".site-nav").get_by_role("link", name="Learn", exact=True).click()
    page.get_by_role("link", name="Start the course").click()
    settle(page)
    page.locator(".site-nav").get_by_role("link", name="Quiz", exact=True).click()
    expect(page).to_have_url(re.compile(re.escape(link)))
    settle(page)
    expect(page.locator(".quiz-step:visible")).to_contain_text("Question 4 of 10")


def test_a_new_round_follows_the_settings_even_after_a_reload(visit):
    page = visit(f"#{LINK}")
    for control, value in (("level", "3"), ("length", "5"), ("topics", ["maps"])):
        set_control(page, f"quiz-{control}", value)
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator(".quiz-step")).to_have_count(5)
    first = page.url
    page.reload()
    page.get_by_role("button", name="Results", exact=True).click()
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page).not_to_have_url(first)
    expect(page.locator(".quiz-step")).to_have_count(5)
    asked = {(named_question(name).topic, name.split(".")[1]) for name in names_in(page.url)}
    assert asked == {("maps", "3")}


def test_an_answer_given_offline_is_marked_at_once(visit):
    page = visit(f"#{LINK}")
    page.context.set_offline(True)
    click_answer(page)
    assert len(json.loads(stored(page))["answers"]) == 1
    expect(current(page).locator(".question-verdict")).to_contain_text("You were 99% sure")
    expect(bins_row(page)).to_contain_text("of 1")
    assert page.url.endswith(LINK)


def test_a_half_given_answer_is_asked_for_again(visit):
    page = visit(f"#{LINK}")
    current(page).locator("[name=choice]").first.check()
    current(page).get_by_role("button", name="Check").click()
    expect(current(page)).to_contain_text("Say how sure you are")
    assert json.loads(stored(page))["answers"] == []


def test_a_bar_follows_a_drag(visit):
    page = visit("#quiz/v1/1/7/draw-diagram")
    box = page.locator(".drawn-track").first.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] - 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 4, steps=3)
    page.mouse.up()
    expect(page.locator(".drawn-bar")).to_have_text(["75%", "0%"])


def test_progress_is_exported_reset_and_imported(visit, tmp_path):
    page = visit(f"#{LINK}")
    answer(page, current(page))
    page.get_by_text("Export, import or reset").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    download.value.save_as(saved := tmp_path / "progress.json")

    page.get_by_role("button", name="Reset").click()
    page.get_by_role("button", name="Forget it all").click()
    expect(bins_row(page)).to_contain_text("not tried")
    expect(current(page).get_by_role("button", name="Check")).to_be_enabled()

    (newer := tmp_path / "newer.json").write_text(
        json.dumps({**json.loads(saved.read_text()), "version": 3})
    )
    for path, message in ((saved, "Imported"), (newer, "newer"), (saved, "Imported")):
        page.locator("#quiz-file").set_input_files(path)
        expect(page.locator("#quiz-imported")).to_contain_text(message)
        expect(bins_row(page)).to_contain_text("1 of 1")
    expect(current(page).locator(".question-verdict")).to_contain_text("Right.")


def test_an_export_carries_the_round_and_the_notice_of_its_import_goes(visit, tmp_path):
    page = visit(f"#{LINK}")
    answer(page, current(page))
    page.get_by_text("Export, import or reset").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    download.value.save_as(saved := tmp_path / "progress.json")

    other = visit("#quiz")
    expect(current(other)).to_be_visible()
    other.get_by_text("Export, import or reset").click()
    other.locator("#quiz-file").set_input_files(saved)
    expect(other.locator(".quiz-step:visible")).to_contain_text("Question 2 of 3")
    expect(other.locator("#quiz-imported")).to_contain_text("Its round is now open")
    expect(other.locator("[data-page=quiz] .drop-name")).to_be_empty()
    other.get_by_role("button", name="Question 3").click()
    expect(other.locator("#quiz-imported")).to_be_empty()


def test_the_drill_asks_only_for_the_shapes_of_diagrams(visit):
    page = visit("#quiz/drill")
    expect(current(page)).to_contain_text("What best describes these forecasts?")
    first = page.url
    assert set(keys_in(first)) == {"name-the-fault"}
    answer(page, current(page))
    page.get_by_role("button", name="Results", exact=True).click()
    page.get_by_role("button", name="Another drill").click()
    expect(page).not_to_have_url(first)
    expect(current(page).locator("[name=choice]")).to_have_count(5)


def test_newer_progress_in_the_browser_is_left_alone(visit):
    page = visit()
    page.evaluate("key => localStorage.setItem(key, '{\"version\":3}')", STORE)
    page.evaluate(f"location.hash = '#{LINK}'")
    answer(page, current(page))
    expect(page.locator(".progress-problem:visible")).to_contain_text("newer Calibration Lab")
    assert stored(page) == '{"version":3}'


def test_a_damaged_link_offers_a_new_quiz(visit):
    page = visit("#quiz/v1/2/7/read-b")
    expect(page.locator("#quiz-round")).to_contain_text("Check that all of the link was copied")
    page.get_by_role("button", name="Start a new quiz").click()
    expect(current(page)).to_be_visible()


def test_a_rounds_answers_are_cleared_only_after_a_question(visit):
    page = visit("#quiz/v1/2/7/read-bin", width=390)
    click_answer(page)
    page.locator(".quiz-next:visible button").click()
    for reply, kept in (("Keep them", 1), ("Clear them", 0)):
        page.get_by_role("button", name="Clear these answers").click()
        page.get_by_role("button", name=reply).click()
        expect(page.locator(".quiz-results:visible")).to_have_count(kept)
        assert len(json.loads(stored(page))["answers"]) == kept
