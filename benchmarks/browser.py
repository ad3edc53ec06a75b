"""What a visitor's phone sees: the first walker, the next walker and the slider."""

import shutil
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

from benchmarks.measuring import installation, print_table
from tests.support.server import Server
from tests.support.visits import Visit

# Lighthouse's mobile profile, which it calls slow 4G.
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 750e3 / 8}
CPU_SLOWDOWN = 4
REPEATS = 5
FRAME_MS = 1000 / 60

# Notes when the canvas got the first dot of each frame, and how many bytes had arrived by the first.
WATCH_DRAWING = """
window.drawn = [];
const {arc, clearRect} = CanvasRenderingContext2D.prototype;
let fresh = true;
CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    fresh = true;
    clearRect.apply(this, area);
};
CanvasRenderingContext2D.prototype.arc = function (...circle) {
    if (fresh) drawn.push({time: performance.now(), head: circle.slice(0, 2).join()});
    fresh = false;
    window.bytes ??= performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0);
    arc.apply(this, circle);
};
"""
# A paused walker is drawn only when it changes, so the next drawing is the next walker.
FRAMES_TO_NEXT_WALKER = """async () => {
    const before = drawn.at(-1).head;
    document.querySelector("#buttons button").click();
    for (let frames = 1; ; frames++) {
        await new Promise(requestAnimationFrame);
        if (drawn.at(-1).head !== before) return frames;
    }
}"""
RECORD_FRAMES = """() => {
    window.frameTimes = [];
    const note = (time) => { frameTimes.push(time); requestAnimationFrame(note); };
    requestAnimationFrame(note);
}"""


def _phone(browser: Browser, **options: Any) -> tuple[Page, CDPSession]:
    viewport: Any = {"width": 360, "height": 740}
    page = browser.new_page(viewport=viewport, device_scale_factor=2, is_mobile=True, **options)
    page.add_init_script(WATCH_DRAWING)
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    return page, tools


def _first_walker(browser: Browser, url: str) -> tuple[float, float]:
    """Milliseconds until a walker has moved, and the kilobytes by then, with an empty cache."""
    page, tools = _phone(browser)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", NETWORK)
    page.goto(url, wait_until="commit")
    moved = page.wait_for_function("() => drawn.find(({head}) => head !== drawn[0].head)?.time").json_value()
    kilobytes = page.evaluate("bytes") / 1000
    page.close()
    return moved, kilobytes


def _kilobytes(browser: Browser, visit: Callable[[Page], object]) -> float:
    """All that a first visitor receives, headers included, until the network has come to rest."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    tools, sizes = page.context.new_cdp_session(page), []
    tools.send("Network.enable")
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    visit(page)
    page.locator("#viewer canvas").wait_for()
    page.wait_for_load_state("networkidle")
    page.close()
    return float(sum(sizes) / 1000)


def _first_visit(url: str, page: Page) -> None:
    page.goto(url)
    page.get_by_role("button", name="Mood").click()
    page.get_by_role("button", name="Start rating").click()
    for trial in range(20):
        page.locator("#buttons[data-state=asking] button").nth(trial % 6).click()
        page.wait_for_timeout(350)
    page.get_by_role("button", name="Finish").click()
    page.get_by_role("button", name="Show it now").click()


def _frames_to_next_walker(browser: Browser, url: str) -> int:
    page, _ = _phone(browser, reduced_motion="reduce")
    page.goto(url, wait_until="networkidle")
    page.get_by_role("button", name="Pause").click()
    page.wait_for_timeout(200)
    slowest = max(int(page.evaluate(FRAMES_TO_NEXT_WALKER)) for _ in range(20))
    page.close()
    return slowest


def _dragging(browser: Browser, url: str) -> tuple[int, int]:
    """Dropped frames, and all frames, while the slider is dragged to and fro."""
    page, _ = _phone(browser)
    page.goto(url, wait_until="networkidle")
    slider = page.get_by_role("slider").first
    slider.hover()
    box = slider.bounding_box() or {"x": 0, "y": 0, "width": 0, "height": 0}
    page.mouse.down()
    page.wait_for_timeout(500)
    page.evaluate(RECORD_FRAMES)
    for end in (0, 1, 0, 1):
        page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=60)
    times = page.evaluate("frameTimes")
    page.close()
    due = round((times[-1] - times[0]) / FRAME_MS) + 1
    return due - len(times), due


def _rows(browser: Browser, server: Server) -> Iterator[tuple[str, object]]:
    new, rated = Visit(server.client), Visit(server.client).rate([1 + trial % 6 for trial in range(20)])
    rating_page, result_page = f"/rate/{new.id}#token={new.token}", f"/result/{rated.id}"
    pages = {"front page": "/", "rating page": rating_page, "result": result_page, "explorer": "/explore"}
    for label, path in pages.items():
        runs = [_first_walker(browser, server.url + path) for _ in range(REPEATS)]
        moved, kilobytes = map(statistics.median, zip(*runs, strict=True))
        yield f"First walker moves, {label}", f"{moved:,.0f} ms, after {kilobytes:.0f} kB"
    shared = _kilobytes(browser, lambda page: page.goto(server.url + result_page))
    visit = _kilobytes(browser, partial(_first_visit, server.url))
    yield "Bytes of a shared result; of a first visit up to its result", f"{shared:.0f} kB; {visit:.0f} kB"
    frames = _frames_to_next_walker(browser, server.url + rating_page)
    yield "Frames from a click to the next walker, worst of 20", frames
    dropped, due = sorted(_dragging(browser, server.url + result_page) for _ in range(REPEATS))[REPEATS // 2]
    yield "Frames dropped while dragging the slider", f"{dropped} of {due}"


def main() -> None:
    with installation() as settings, Server(settings) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table(
            [f"Phone, slow 4G, CPU slowed {CPU_SLOWDOWN} ×", f"Median of {REPEATS}"], _rows(browser, server)
        )


if __name__ == "__main__":
    main()
