"""Fixtures for browser tests, loaded as a pytest plugin."""

import os
from pathlib import Path

import pytest
from filelock import FileLock

# Imports wait for the fixtures, so that tests with no browser do not pay for them.


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """The bundled course, built once for all workers, or the folder in LOOPLAB_TEST_SITE."""
    if given := os.environ.get("LOOPLAB_TEST_SITE"):
        return Path(given).resolve()
    from looplab_site.course import bundled_lessons_folder, load_course
    from looplab_site.site import build_site

    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = shared / "site"
    with FileLock(shared / "site.lock"):
        if not folder.is_dir():
            build_site(load_course(bundled_lessons_folder()), folder)
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    from tests.browser.harness import serve_site

    with serve_site(site_folder) as served:
        yield served


# One for each file: while Playwright runs, `asyncio.run` fails in this thread.
@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def chromium_arguments():
    """A test's page is gone before optimising its code would pay, and that takes a core."""
    return ["--js-flags=--no-turbofan --no-maglev --wasm-tiering-budget=2000000000"]


@pytest.fixture(scope="module")
def browser(playwright, chromium_arguments):
    from tests.browser.harness import launch_chromium

    with launch_chromium(playwright, *chromium_arguments) as chromium:
        yield chromium


def _visit(browser):
    from tests.browser.harness import Visitor

    with Visitor(browser) as visitor:
        yield visitor


@pytest.fixture
def visitor(browser):
    yield from _visit(browser)


@pytest.fixture(scope="module")
def shared_visitor(browser):
    """For sharing a page, and so a kernel, among a file's tests."""
    yield from _visit(browser)


@pytest.fixture
def page(visitor):
    return visitor.new_page()


@pytest.fixture
def notebook(page, site):
    """A notebook that is not open yet: call `notebook.open(lesson_id)`."""
    from tests.browser.harness import Notebook

    return Notebook(page, site)


@pytest.fixture
def mock_endpoint():
    from tests.browser.harness.servers import serve_mock_endpoint

    with serve_mock_endpoint() as endpoint:
        yield endpoint
