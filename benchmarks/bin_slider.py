"""Slider-to-picture time in Chromium, beside a plain `input_slider` + `render.plot` app.

Both are timed alike: from the key press that moves the slider until the frame with the new
picture has been rendered.
"""

import sys

from harness import ROOT, Targets
from playwright.sync_api import Page, sync_playwright
from slider_timing import step_times

from tests.driving import launch, running_app, settle

VIEWPORT = {"width": 1440, "height": 900}
RECORD_DRAG = """() => {
  window.stops = [];
  window.pictures = [];
  const host = document.getElementById("explore-diagram");
  // The window hears of it after the document, where the chart is drawn.
  addEventListener("input", ({ target }) => {
    stops.push(target.value);
    pictures.push(host.querySelector(".plot-caption").textContent.match(/with (\\d+) /)[1]);
  });
}"""


def drag(page: Page, sent: list[str]) -> tuple[int, int, int]:
    """Stops crossed, stops whose picture was drawn, and messages sent before the release."""
    settle(page)
    page.evaluate(RECORD_DRAG)
    box = page.locator("#explore-bins input").bounding_box()
    y = box["y"] + box["height"] / 2
    sent.clear()
    page.mouse.move(box["x"] + 2, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], y, steps=250)
    page.wait_for_timeout(500)
    messages = len(sent)
    page.mouse.up()
    settle(page)
    assert sent, "the release must be seen, or the count above proves nothing"
    stops, pictures = page.evaluate("[stops, pictures]")
    return (
        len(set(stops)),
        len({s for s, p in zip(stops, pictures, strict=True) if s == p}),
        messages,
    )


def main() -> None:
    targets, sent = Targets(), []
    with sync_playwright() as playwright:
        browser = launch(playwright)
        peer = (sys.executable, ROOT / "benchmarks" / "plain_slider_app.py")
        with running_app(command=peer) as server, browser.new_page() as page:
            page.goto(server.url)
            page.locator("#diagram img").wait_for()
            settle(page)
            (plain,) = step_times([page], ".irs-line", "#diagram", 16, rest=800)

        with running_app() as server:
            pages = {rows: browser.new_page(viewport=VIEWPORT) for rows in (1000, 1_000_000)}
            for rows, page in pages.items():
                page.on("websocket", lambda ws: ws.on("framesent", lambda m: sent.append(m)))
                page.goto(f"{server.url}#explore?data-rows={rows}")
                settle(page)
                page.locator("#explore-bins input").focus()  # which sends every binning
                settle(page)
            slider, picture = "#explore-bins input", "#explore-diagram svg"
            few, many = step_times([*pages.values()], slider, picture, 204)
            for rows, page in pages.items():
                crossed, drawn, messages = drag(page, sent)
                targets.at_least(f"{rows:,} rows: stops drawn", drawn, 100, f"of {crossed} crossed")
                targets.at_most(f"{rows:,} rows: messages during the drag", messages, 0)

    detail = f"{few:.1f} ms against {plain:.0f} ms"
    targets.at_least("times faster than render.plot", plain / few, 25, detail)
    ratio, detail = many / few, f"{many:.1f} ms"
    targets.at_most("time at a million rows over time at 1,000", ratio, 1.25, detail)
    targets.finish()


if __name__ == "__main__":
    main()
