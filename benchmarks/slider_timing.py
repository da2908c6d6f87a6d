"""The time from a key press on a slider to the rendered frame that holds the new picture."""

from statistics import fmean

from playwright.sync_api import Page

_WATCH = """([selector]) => {
  window.times = [];
  let pressed = null;
  addEventListener("keydown", () => { pressed = performance.now(); }, true);
  const afterNextFrame = (start) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => times.push(performance.now() - start);
    port2.postMessage(null);
  });
  const image = () => document.querySelector(`${selector} img`)?.src;
  let shown = image();
  new MutationObserver(() => {
    if (shown && shown === image()) return;  // Shiny touches a plot's container at other times too
    shown = image();
    if (pressed !== null) afterNextFrame(pressed);
    pressed = null;
  }).observe(document.querySelector(selector),
    { subtree: true, childList: true, attributeFilter: ["src"] });
}"""


def step_times(
    pages: list[Page], slider: str, picture: str, presses: int, rest: int = 100
) -> list[float]:
    """Each page's mean in milliseconds. They take turns, so a busy spell slows all alike."""
    for page in pages:
        page.evaluate(_WATCH, [picture])
        page.locator(slider).focus()
    for press in range(presses):
        for page in pages[:: 1 if press % 2 else -1]:
            page.keyboard.press("ArrowRight" if press % 8 < 4 else "ArrowLeft")
            page.wait_for_function(f"times.length > {press}")
            page.wait_for_timeout(rest + press % 17)  # so that presses fall all through a frame
    return [fmean(page.evaluate("times")) for page in pages]
