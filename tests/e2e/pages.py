"""Fixtures that open Muster's pages in Chromium, with no network. PYTEST_DONT_REWRITE"""

import shutil

import pytest
from playwright.sync_api import sync_playwright

HOSTILE_NAMES = ["</script><img src=x onerror=\"document.title='broken'\"><!--", "=1+1"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if the page logs anything or asks for another file."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 800})
    complaints = []

    def open_page(path):
        page = context.new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda sent: sent.url == path.as_uri() or complaints.append(sent.url))
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready], body[data-trial]")
        return page

    yield open_page
    context.close()
    assert not complaints, complaints


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()
