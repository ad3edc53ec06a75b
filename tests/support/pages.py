"""Checks that every page must pass."""

from axe_playwright_python.sync_playwright import Axe

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {get() { throw new DOMException("Blocked", "SecurityError"); }});
}"""
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1440, "height": 900}


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name).click()


def assert_usable(page):
    """No axe violation and no sideways scrolling, on a phone and on a desktop."""
    for viewport in (PHONE, DESKTOP):
        page.set_viewport_size(viewport)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def calibrate(page, distance_cm=28.65):
    """A degree is 12.5 pixels at this distance."""
    page.get_by_label("How far are your eyes").fill(str(distance_cm))
    page.get_by_label("Hold a bank card").fill("214")
    page.get_by_role("button", name="It matches").click()
