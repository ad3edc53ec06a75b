"""Checks that every page must pass."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1440, "height": 900}


def assert_usable(page):
    """No axe violation and no sideways scrolling, on a phone and on a desktop."""
    for viewport in (PHONE, DESKTOP):
        page.set_viewport_size(viewport)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
