import numpy as np
import pytest
from playwright.sync_api import expect

from tests.driving import accessibility_faults, set_control, settle, upload

# With 15 bins: ECE 0.3 for "score" and, since it is 0.5 throughout, 0 for "flat".
TABLE = "site,score,flat,label\n" + "".join(
    f"{'ab'[row % 2]},{score},0.5,{label}\n"
    for row, (score, label) in enumerate(
        zip([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], "00010111", strict=True)
    )
)


@pytest.fixture
def page(visit):
    page = visit("#explore")
    set_control(page, "explore-bins", 15)
    return page


def send(page, text, name="scores.csv"):
    upload(page, {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()})


def status(page):
    return page.locator("#data-upload-status")


def menu(page, id):
    return page.locator(f"#data-upload-{id} select")


def expect_ece(page, value):
    expect(page.locator("#explore-measures tbody tr").first).to_contain_text(value)


def test_real_networks_show_their_published_ece_and_each_upload_replaces_the_last(
    page, shared_data
):
    explore = page.locator("[data-page=explore]")
    upload(page, shared_data / "cifar10_resnet110.csv")
    expect_ece(page, "0.0475")
    expect(explore).to_contain_text("Over-confident")
    upload(page, shared_data / "imagenet_senet154.csv")
    expect(explore).to_contain_text("Under-confident")
    upload(page, shared_data / "nfl_games.csv")
    expect_ece(page, "0.0326")
    expect(status(page)).to_contain_text("Left out 7 rows labelled 0.5")
    upload(page, shared_data / "cifar100_resnet20_logits.npz")
    expect_ece(page, "0.1034")
    page.get_by_label("Change the columns").check()
    expect(page.get_by_label("logits_0 to logits_99")).to_be_checked()


def test_a_bad_file_names_line_and_cause_and_the_data_stays(page):
    send(page, TABLE, "good.csv")
    expect_ece(page, "0.3000")
    for text, message in [(TABLE.replace("0.7", "high"), "Line 7 has “high”"), ("\n", "is empty")]:
        send(page, text, "bad.csv")
        expect(status(page)).to_contain_text(message)
        expect(page.locator("#data-name")).to_contain_text("good.csv")
        expect_ece(page, "0.3000")


def test_the_guess_can_be_changed_and_the_next_file_starts_afresh(page):
    send(page, TABLE)
    page.get_by_label("Change the columns").check()
    expect(menu(page, "label").locator("option:checked")).to_have_text("label (guessed)")
    menu(page, "group").select_option(label="site")
    expect(status(page)).to_contain_text("Grouped the rows by “site”")
    page.get_by_label("flat", exact=True).check()
    expect(status(page)).to_contain_text("Set “flat” beside it")
    page.get_by_label("score", exact=True).uncheck()
    expect_ece(page, "0.0000")
    menu(page, "positive").select_option(label="0")
    expect(status(page)).to_contain_text("Took “0” as the positive class")
    assert accessibility_faults(page) == []
    assert "site" not in page.url

    send(page, TABLE, "again.csv")
    expect_ece(page, "0.3000")
    expect(status(page)).to_contain_text("Took “1” as the positive class")
    expect(page.get_by_label("score", exact=True)).to_be_checked()
    expect(menu(page, "group")).to_have_value("guess")


def test_an_ambiguous_file_becomes_questions_that_the_controls_answer(page):
    rng = np.random.default_rng(0)
    rows = (f"{1 + 4 * p:.3f},{rng.random() < p},{rng.random() < p}\n" for p in rng.random(300))
    send(page, "rating,fever,cough\n" + "".join(rows), "clinic.csv")
    expect(status(page)).to_contain_text("Which column says what really happened")
    menu(page, "label").select_option(label="cough")
    expect(status(page)).to_contain_text("Are they percentages, or raw scores")
    menu(page, "scale").select_option(label="logits or raw scores")
    expect(page.locator("#data-name")).to_contain_text("clinic.csv · 300 rows")


@pytest.mark.parametrize("way", ["paste", "drop"])
def test_a_table_can_be_pasted_or_dropped_and_its_text_stays_text(page, way):
    page.evaluate(
        """([way, text]) => {
          const data = new DataTransfer();
          data.setData("text/plain", text);
          data.items.add(new File([text], "<i>dropped</i>.csv"));
          document.body.dispatchEvent(way === "paste"
            ? new ClipboardEvent("paste", { clipboardData: data, bubbles: true })
            : new DragEvent("drop", { dataTransfer: data, bubbles: true }));
        }""",
        [way, TABLE.replace(",", "\t").replace("label", "<img src=x> label")],
    )
    settle(page)
    expect_ece(page, "0.3000")
    expect(page.locator("#data-upload-preview")).to_contain_text("<img src=x> label")
    assert page.locator("#data-bar :is(img, i)").count() == 0
