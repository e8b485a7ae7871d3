"""A real browser, for the pages."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file offline on a phone. Nothing may fail, be fetched, or overflow."""
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request))

    def open_file(path):
        page.goto(path.as_uri())
        assert_fits(page)
        return page

    yield open_file
    assert_fits(page)
    assert (page.locator("img").count(), trouble) == (0, [])
    page.close()


def assert_fits(page):
    """With everything unfolded."""
    width = page.evaluate(
        """() => {
          const closed = [...document.querySelectorAll('details:not([open])')];
          closed.forEach(each => each.open = true);
          const width = document.documentElement.scrollWidth;
          closed.forEach(each => each.open = false);
          return width;
        }"""
    )
    assert width <= 390
