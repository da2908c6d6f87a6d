"""Calibrate and Decide the second time, and with awkward files."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from calib_core import calibrator_from_json
from calib_core.simulation.binary import simulate
from tests.browser.conftest import EVERYTHING_IN_VIEW
from tests.browser.test_calibrate import calibrate
from tests.browser.test_calibrate_files import download, write_patients
from tests.driving import go_to, running_app, set_control, settle, tell_costs, unfold, upload
from tests.sessions import files_in


def give(page, zone, path, text=None):
    if text is not None:
        path.write_text(text)
    page.locator(f"#calibrate-{zone}").set_input_files(path)
    page.locator(f"#calibrate-{zone}_progress:not(.active)").wait_for(state="attached")
    settle(page)


@pytest.mark.thorough
def test_by_hand_keeps_its_sliders_and_cannot_beat_its_optimum(visit):
    forest = "data-source=example&data-example=random_forest&calibrate-tab=hand&calibrate-reveal=1"
    page = calibrate(visit, forest)
    set_control(page, "calibrate-w", 16.8)
    set_control(page, "calibrate-m", 0.5)

    def loss(name):
        return float(
            page.locator(f"#calibrate-hand_losses tr:has-text('{name}') td").first.inner_text()
        )

    assert loss("Optimum") <= loss("Yours") == 0.0564
    set_control(page, "calibrate-hand", "beta")
    set_control(page, "calibrate-a", 2)
    set_control(page, "calibrate-hand", "platt")
    expect(page.locator("#calibrate-w input")).to_have_value("16.8")

    set_control(page, "calibrate-hand", "beta")
    set_control(page, "data-example", "weather_repeated")
    set_control(page, "calibrate-hand", "platt")
    expect(page.locator("#calibrate-hand_reading")).to_contain_text("There is no optimum")


@pytest.mark.thorough
def test_betas_sliders_reach_a_distant_optimum(visit, tmp_path):
    data = simulate("calibrated", rows=2000)
    squeezed = {"label": data.y_true, "prob": 0.5 + (data.y_prob - 0.5) / 20}
    pd.DataFrame(squeezed).to_csv(tmp_path / "narrow.csv", index=False)
    page = calibrate(
        visit, "calibrate-tab=hand&calibrate-hand=beta&calibrate-b=2&calibrate-reveal=1"
    )
    upload(page, tmp_path / "narrow.csv")
    expect(page.locator("#calibrate-a input")).not_to_have_attribute("max", "5")
    expect(page.locator("#calibrate-b input")).to_have_value("2")
    said = page.locator("#calibrate-hand_reading .hint").inner_text().replace("−", "-")
    best = [float(part.split()[-1]) for part in said.rstrip(".").split(",")]
    assert max(best) > 20
    for name, value in zip("abc", best, strict=True):
        set_control(page, f"calibrate-{name}", value)
    expect(page.locator("#calibrate-hand_reading")).to_contain_text("within 0.2% of the optimum")


def test_take_home_asks_first_obeys_the_scale_and_keeps_cells(visit, tmp_path):
    page = calibrate(visit, "calibrate-tab=home&calibrate-keep=beta")
    result, new = page.locator("#calibrate-applied_result"), tmp_path / "new.csv"
    for _ in range(2):  # agreeing to one file is not agreeing to the next
        give(page, "new_file", new, "phone,prob\n+44 20,0.25\n@ann,0.5\n")
        expect(result).to_contain_text("fitted to 2,000 simulated rows")
        expect(page.locator("#calibrate-applied_csv")).to_have_count(0)
        page.get_by_role("button", name="Use it anyway").click()
        expect(result).to_contain_text("has calibrated 2 rows")
        new = tmp_path / "next.csv"
    expect(page.locator("#calibrate-new_as_typed_note")).to_contain_text("before 2 cells")
    assert "'+44 20" in download(page, "applied_csv", tmp_path).read_text()
    page.locator("#calibrate-new_as_typed input").check()
    expect(page.locator("#calibrate-new_as_typed_note")).to_contain_text("only to a program")
    assert "\n+44 20,0.25," in download(page, "applied_csv", tmp_path).read_text()

    table = write_patients(tmp_path / "patients.csv")
    table.assign(prob=100 * table.prob).to_csv(tmp_path / "percent.csv", index=False)
    upload(page, tmp_path / "percent.csv")
    expect(result).to_contain_text("fitted to percentages")
    page.get_by_text("Columns and scale of the new file", exact=True).click()
    page.locator("#calibrate-new_scale select").select_option(label="As when it was fitted")
    expect(result).to_contain_text("It was fitted to 600 rows of “percent.csv”")
    give(page, "new_file", tmp_path / "other.csv", "id,discount\na,25.5\nb,50.5\n")
    expect(result).to_contain_text("Does “discount” hold the same model's scores?")
    expect(page.locator("#calibrate-new_scale select")).to_have_value("")


@pytest.mark.thorough
def test_second_files_are_deleted_once_read(browser, tmp_path):
    write_patients(tmp_path / "patients.csv")
    (uploads := tmp_path / "uploads").mkdir()
    with running_app(TMPDIR=str(uploads)) as server, browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(EVERYTHING_IN_VIEW)
        page.goto(f"{server.url}#calibrate?v=1&calibrate-tab=home&calibrate-keep=beta")
        saved = download(page, "calibrator_json", tmp_path)
        give(page, "new_file", tmp_path / "patients.csv")
        give(page, "saved_file", saved)
        give(page, "test_file", tmp_path / "patients.csv")
        for source in ("saved", "above", "saved"):
            set_control(page, "calibrate-apply_with", source)
        page.get_by_role("button", name="Use it anyway").click()
        expect(page.locator("#calibrate-applied_result")).to_contain_text("calibrated 600 rows")
        assert any(uploads.iterdir())
        assert files_in(uploads, (".csv", ".json")) == []


@pytest.mark.thorough
def test_compare_says_what_it_could_not_do(visit, tmp_path):
    ticked = "calibrate-tab=compare&calibrate-field=ticked&calibrate-methods="
    page = calibrate(
        visit, f"data-source=classes&data-rows=500&{ticked}&calibrate-vectors=dirichlet"
    )
    unfold(page)
    expect(page.locator("#calibrate-standings")).to_contain_text("stayed at temperature scaling")

    lone = {"label": 1 * (np.arange(3000) == 2900), "prob": np.linspace(0, 0.01, 3000)}
    pd.DataFrame(lone).to_csv(tmp_path / "lone.csv", index=False)
    set_control(page, "calibrate-methods", ["beta"])
    upload(page, tmp_path / "lone.csv")
    expect(page.locator("#calibrate-compare_reading")).to_contain_text("Only 1 of the 3,000 rows")
    expect(page.locator("#calibrate-curve_reading")).to_contain_text("could be fitted")

    set_control(page, "calibrate-splitting", "file")
    give(page, "test_file", tmp_path / "lone.csv")
    expect(page.locator("#calibrate-test_notes")).to_contain_text("the same rows as the current")
    expect(page.locator("#calibrate-compare_reading")).to_contain_text("Choose a test file")
    expect(page.locator("#calibrate-run")).to_be_hidden()


def test_decide_names_its_model_and_follows_a_new_base_rate(turn_to, tmp_path):
    page = turn_to("#decide?v=1&decide-tab=data&data-source=example&data-example=all_models")
    expect(page.locator("#decide-offer")).to_contain_text("one of 5 models")
    go_to(page, "#decide?v=1&decide-tab=data")
    page.get_by_text("If the classes will be more or less common").click()
    notes = page.locator("#decide-base_rate_notes")
    page.get_by_label("New base rate").fill("150%")
    expect(notes).to_contain_text("must lie between 0 and 1")
    page.get_by_label("New base rate").fill("5%")
    expect(page.locator("#decide-finding")).to_contain_text("for the new base rate saves")
    with page.expect_download() as started:
        page.locator("#decide-corrected_csv[href*=download]").click()
    file = pd.read_csv(started.value.path())
    weights = np.where(file.label, 0.05 / file.label.mean(), 0.95 / (1 - file.label.mean()))
    assert np.average(file.calibrated_prob, weights=weights) == pytest.approx(0.05, abs=0.002)
    paid = np.where(file.calibrated_prob > 0.1, 1 - file.label, 9 * file.label)
    shown = page.locator("#decide-rules tr", has_text="Calibrated scores").locator("strong")
    assert float(shown.inner_text()) == pytest.approx(np.average(paid, weights=weights), abs=1e-3)

    set_control(page, "decide-benefit_to", "0.05")
    expect(page.locator("#decide-benefit svg")).to_contain_text("4%")
    set_control(page, "decide-benefit_from", "0.2")
    expect(page.locator("#decide-benefit")).to_have_attribute(
        "data-problem", re.compile("below the highest")
    )


@pytest.mark.thorough
def test_decides_download_says_what_it_guards_and_can_keep_cells_as_typed(visit, tmp_path):
    write_patients(tmp_path / "own.csv").assign(phone="+44 20").to_csv(
        tmp_path / "own.csv", index=False
    )
    page = visit("#decide?v=1&decide-tab=data")
    upload(page, tmp_path / "own.csv")
    tell_costs(page, "1", "9")
    page.get_by_text("If the classes will be more or less common").click()
    expect(page.locator("#decide-as_typed")).to_be_hidden()
    page.get_by_label("New base rate").fill("5%")
    for note, cell in (("An apostrophe is put", ",'+44 20,"), ("only to a program", ",+44 20,")):
        expect(page.locator("#decide-as_typed_note")).to_contain_text(note)
        with page.expect_download() as started:
            page.locator("#decide-corrected_csv[href*=download]").click()
        assert cell in started.value.path().read_text()
        page.locator("#decide-as_typed input").check()


def test_venn_abers_shows_its_interval_and_goes_home_as_code(turn_to, tmp_path):
    page = calibrate(turn_to, "calibrate-methods=venn_abers&calibrate-size=100")
    expect(page.locator("#calibrate-mapped .plot-caption")).to_contain_text("own interval, here")
    go_to(page, "#calibrate?v=1&calibrate-tab=home&calibrate-keep=venn_abers")
    fitted = calibrator_from_json(download(page, "calibrator_json", tmp_path).read_text())
    page.get_by_text("Use it without this package").click()
    page.get_by_label("Python", exact=True).check()
    expect(page.locator("#calibrate-plain_code")).to_contain_text("def calibrate")
    names = {}
    exec(download(page, "code_file", tmp_path).read_text("utf-8"), names)
    assert names["calibrate"](0.9) == pytest.approx(fitted.transform([0.9])[0])
