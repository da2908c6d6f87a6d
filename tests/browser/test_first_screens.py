"""A first screen holds its picture, its sentence and its main control, and little else."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driving import go_to, set_control, settle, tell_costs, upload
from tests.released.pins import HERE

# The words outside pictures, tables and controls; and the controls, less navigation and the matrix.
ON_FIRST_SCREEN = """() => {
  const seen = (element) => {
    const box = element.getBoundingClientRect();
    return element.checkVisibility() && box.width > 1 && box.top < innerHeight;
  };
  const all = (selector) => [...document.querySelectorAll(`main :is(${selector})`)].filter(seen);
  const prose = all("h1, h2, h3, p, li, .hint, .notice");
  const outermost = prose.filter((part) => !prose.some((p) => p !== part && p.contains(part)));
  const controls = all("a[href], button, input, select, summary, textarea");
  return {
    words: outermost.flatMap((part) => part.innerText.split(/\\s+/)).filter(Boolean).length,
    controls: controls.filter((each) => !each.closest(".page-tabs, [data-view=matrix]")).length,
  };
}"""
EXPLORE = "#explore-diagram .plot", "#explore-verdict .lead", "#explore-bins"
SIMULATED = {
    "#explore": (*EXPLORE, "#data-strength", "#data-seed"),
    "#explore?data-source=classes": (*EXPLORE, "#data-classes"),
    "#calibrate": ("#calibrate-maps .plot", "#calibrate-try_reading .lead", "#calibrate-size"),
    "#decide": ("#decide-picture .plot", "#decide-answer .lead", "[data-key=p]"),
}
LAPTOPS = [(1366, 650), (1440, 900)]


def check(page, *parts):
    for part in parts:
        expect(page.locator(part).last).to_be_in_viewport(ratio=0.99)
    found = page.evaluate(ON_FIRST_SCREEN)
    assert page.evaluate("scrollY") == 0
    assert 10 < found["words"] <= 120 and 2 < found["controls"] <= 12, (parts, found)


@pytest.mark.sampled(1)
@pytest.mark.parametrize(("width", "height"), LAPTOPS)
def test_with_a_simulation(visit, width, height):
    page = visit("#explore", width=width, height=height, scrolls=True)
    for address, parts in SIMULATED.items():
        go_to(page, address)
        check(page, *parts)


@pytest.mark.thorough
@pytest.mark.parametrize(("width", "height"), LAPTOPS)
def test_every_other_tab_and_kind_of_data_is_as_calm(visit, width, height):
    page, crowded = visit("#explore", width=width, height=height, scrolls=True), {}
    tabs = ["explore?", "decide?decide-tab=data", "decide?decide-tab=pooling"]
    tabs += [f"calibrate?calibrate-tab={tab}" for tab in ("home", "compare", "try", "hand", "how")]
    for source in ("simulation", "classes", "example&data-example=all_models"):
        for address in (f"#{tab}&data-source={source}&data-rows=500" for tab in tabs):
            go_to(page, address)
            found = page.evaluate(ON_FIRST_SCREEN)
            picture = page.locator("main .plot svg:visible").first.bounding_box()
            found["below"] = picture["y"] + picture["height"] - height
            if found["words"] > 120 or found["controls"] > 12 or found["below"] > 0:
                crowded[address] = found
    assert not crowded, crowded


@pytest.mark.sampled(1)
@pytest.mark.parametrize(("width", "height"), LAPTOPS)
def test_a_file_is_checked_repaired_and_decided_on(visit, width, height):
    page = visit(width=width, height=height, scrolls=True)
    page.get_by_role("link", name="Check my scores").click()
    check(page, "#data-bar .drop-zone")
    expect(page.locator("#explore-verdict")).to_be_hidden()
    page.get_by_role("button", name="Try a sample file").click()
    expect(page.locator("#data-name")).to_contain_text("sample-scores.csv")
    settle(page)
    check(page, *EXPLORE, "#data-upload-preview", "[data-page=explore] .btn.primary")

    page.get_by_role("link", name="Repair these scores").click()
    settle(page)
    download = "#calibrate-calibrated_csv"
    check(page, "#calibrate-home_diagrams .plot", "#calibrate-home_reading .lead", download)
    with page.expect_download() as started:
        page.locator(download).click()
    assert list(pd.read_csv(started.value.path())) == ["score", "outcome", "calibrated_prob"]

    page.get_by_role("link", name="Next: decide").click()
    settle(page)
    check(page, "#decide-mistakes .plot", "#decide-question .lead", "[data-told]")
    assert "per case" not in page.locator("[data-page=decide]").inner_text()
    tell_costs(page, "1", "4")
    check(page, "#decide-data_picture .plot", "#decide-finding .lead", "[data-path]")
    expect(page.locator("#decide-data_picture")).to_contain_text("Bayes 20%")

    upload(page, HERE / "upload.csv")  # the costs that were told hold for the next file
    expect(page.locator("#decide-data_picture")).to_contain_text("Bayes 20%")


def test_a_section_is_computed_only_while_it_is_in_view(visit):
    page = visit("#calibrate", width=1366, height=650, scrolls=True)
    sent = "Object.keys(Shiny.shinyapp.$values).filter((name) => name.startsWith('calibrate'))"
    assert "calibrate-maps" in page.evaluate(sent)
    assert not {"calibrate-errors", "calibrate-before"} & set(page.evaluate(sent))
    section, errors = page.get_by_text("Own rows and new rows"), page.locator("#calibrate-errors")
    section.evaluate("(heading) => heading.scrollIntoView()")
    expect(errors).to_contain_text("Isotonic")

    page.evaluate("scrollTo(0, 0)")
    settle(page)
    for methods in (["beta"], ["platt"]):
        set_control(page, "calibrate-methods", methods)
    assert "Platt" not in errors.text_content()
    expect(errors).to_be_hidden()
    section.evaluate("(heading) => heading.scrollIntoView()")
    expect(errors).to_contain_text("Platt")


def test_printing_says_what_is_missing_and_then_computes_it(visit):
    page = visit("#explore", width=1366, height=650, scrolls=True)
    section = page.locator(".section", has=page.locator("#explore-measures"))
    excuse = "(section) => getComputedStyle(section, '::after').content"
    page.set_viewport_size({"width": 1366, "height": 400})
    set_control(page, "data-seed", 1)
    page.emulate_media(media="print")
    assert "Print again" in section.evaluate(excuse)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("#explore-measures")).to_contain_text("Brier", use_inner_text=True)
    assert section.evaluate(excuse) == "none"


def test_dots_glide_unless_less_motion_is_asked_for(visit):
    page = visit("#explore?data-rows=500", reduced_motion="no-preference", scrolls=True)
    page.evaluate(
        """() => {
          const host = document.getElementById("explore-diagram");
          const note = () => window.places.add(host.querySelector(".mark-points").outerHTML);
          new MutationObserver(note).observe(host, { childList: true, subtree: true });
        }"""
    )
    for seed, motion in ((1, "no-preference"), (2, "reduce")):
        page.emulate_media(reduced_motion=motion)
        page.evaluate("void (window.places = new Set())")
        set_control(page, "data-seed", seed)
        page.wait_for_timeout(250)
        assert (page.evaluate("places.size") > 1) == (motion == "no-preference")


def test_the_cost_slider_plays_in_the_browser_and_agrees_with_the_server(turn_to):
    page = turn_to("#decide?v=1&decide-tab=data")
    slider = page.get_by_role("slider", name="Cost of a miss")
    slider.focus()
    settle(page)
    shown = """() => ["finding", "data_picture"].map(
      (id) => document.getElementById(`decide-${id}`).textContent.replace(/\\s/g, ""))"""
    at_once = slider.evaluate(
        f"""(range) => {{
          range.stepDown(5);
          range.dispatchEvent(new Event("input", {{ bubbles: true }}));
          return ({shown})();
        }}"""
    )
    assert "Bayes20%" in at_once[1]
    slider.blur()
    settle(page)
    assert page.evaluate(shown) == at_once
