"""Retake the guides' pictures. From the clone's root: python -m docs.pictures.retake [NAME ...]"""

import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.driving import launch, running_app, settle
from tests.released.screens import wait_for_results


def open_a_room(page: Page) -> None:
    """At an address that phones could reach, as a teacher's would be."""
    page.get_by_role("button", name="Create the room").click()
    page.get_by_text("Room settings", exact=True).click()
    page.get_by_label("Address for phones").fill("https://lab.example.org")
    page.get_by_role("button", name="Use this address").click()
    page.get_by_text("lab.example.org/join").first.wait_for()


# Each picture's address, what to do there, and the part to show, if not the whole window.
PICTURES = {
    "explore": ("#explore", None, None),
    "repair": ("#calibrate?v=1&calibrate-tab=home", None, None),
    "decide": ("#decide?v=1&decide-tab=data", None, None),
    "lesson": ("#learn/shapes", None, ".experiment:has([data-figure=boldness])"),
    "quiz": ("#quiz/v1/1/3/confidence-shape", None, ".quiz-step"),
    "class": ("#class", open_a_room, ".room"),
}

with sync_playwright() as playwright, running_app() as server:
    browser = launch(playwright)
    for name in sys.argv[1:] or PICTURES:
        address, prepare, part = PICTURES[name]
        window = {"width": 1280, "height": 900 if part else 680}
        page = browser.new_page(viewport=window, reduced_motion="reduce")
        page.goto(server.url + address)
        settle(page)
        if prepare:
            prepare(page)
        wait_for_results(page)
        shown = page.locator(part).first if part else page
        shown.screenshot(path=Path(__file__).with_name(f"{name}.png"))
        page.close()
