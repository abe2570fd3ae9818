"""The offline copy, in a browser that is closed and opened again. The tests run in order."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from looplab_site.bundles import build_bundles
from looplab_site.files import files_in, write_files
from looplab_site.site.offline import with_offline_copy
from tests.browser.harness import Notebook, serve_site
from tests.browser.harness.chromium import ARGUMENTS, SMALL_DEVICE, TIMEOUT_MS, chromium_path
from tests.browser.harness.servers import PlainHandler
from tests.browser.lesson_page import LESSON, answer, expect_answer, press

READING_PAGE = f"read/{LESSON}.html"
network = SimpleNamespace(is_up=True, served=[])


class Unpluggable(PlainHandler):
    def do_GET(self):
        if network.is_up:
            network.served.append(self.path)
            super().do_GET()

    def end_headers(self):
        # So that only the offline copy can answer.
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


@pytest.fixture(scope="module")
def computer(playwright, site_folder, tmp_path_factory):
    profile, overlay = tmp_path_factory.mktemp("profile"), tmp_path_factory.mktemp("overlay")

    @contextmanager
    def start(online):
        network.is_up = online
        with playwright.chromium.launch_persistent_context(
            profile, executable_path=chromium_path(playwright), args=ARGUMENTS
        ) as context:
            context.set_default_timeout(TIMEOUT_MS)
            context.add_init_script(SMALL_DEVICE)
            yield context.pages[0]

    with serve_site(site_folder, overlay=overlay, handler=Unpluggable) as site:
        yield SimpleNamespace(start=start, site=site, overlay=overlay)


def expect_copy(page, state, words=""):
    copy = page.locator("looplab-offline")
    expect(copy).to_have_attribute("data-state", state)
    expect(copy.get_by_role("status")).to_contain_text(words)


def publish_new_version(computer):
    """Changes two pages, and gives the new files without serving them."""
    files = files_in(computer.site.folder)
    for name in ("service-worker.js", "offline-worker.js", ".nojekyll", ".looplab-site.json"):
        del files[name]
    for name in ("index.html", READING_PAGE):
        files[name] = files[name].read_bytes().replace(b"</main>", b"<p>Second edition</p></main>")
    files = with_offline_copy(files, build_bundles().web / "workers")
    return {name: data for name, data in files.items() if isinstance(data, bytes)}


def test_a_broken_download_is_named_and_goes_on_from_where_it_was(computer):
    write_files({READING_PAGE: b"<p>Sign in to the Wi-Fi</p>"}, computer.overlay)
    with computer.start(online=True) as page:
        answer(Notebook(page, computer.site).open(LESSON, wait_for_python=False), "# mine")
        page.goto(computer.site.root)
        expect_copy(page, "none", "MB of storage")
        press(page, "Make available offline")
        expect_copy(page, "failed", f"{READING_PAGE} did not arrive as this version")

        (computer.overlay / READING_PAGE).unlink()
        network.served.clear()
        press(page, "Try again")
        expect_copy(page, "kept", "available offline")
        assert not [path for path in network.served if path.endswith(".wasm")]


def test_with_no_network_every_page_opens_and_a_lesson_runs(computer):
    with computer.start(online=False) as page:
        page.goto(computer.site.root)
        expect_copy(page, "kept")
        lessons = computer.site.course["lessons"]
        names = [lesson[kind] for lesson in lessons for kind in ("page", "notebook", "file")]
        fetch_all = "names => Promise.all(names.map(async (n) => (await fetch(n)).status))"
        assert set(page.evaluate(fetch_all, names)) == {200}

        notebook = Notebook(page, computer.site).open(LESSON)
        expect_answer(notebook, "# mine")
        page.get_by_role("link", name="Next lesson").click()
        expect(page.locator(".ll-title")).to_contain_text("The agent function")
        output = notebook.wait().run(
            "import tomllib\nfrom openai import AsyncOpenAI\nfrom looplab import LLM_MODEL\n"
            "asked = [{'role': 'user', 'content': 'What is 6 * 7?'}]\n"
            "reply = await AsyncOpenAI().chat.completions.create(model=LLM_MODEL, messages=asked)\n"
            "print(reply.choices[0].message.content)"
        )
        assert "42" in output.printed


def test_a_new_version_arrives_whole_or_not_at_all(computer):
    newer = publish_new_version(computer)
    write_files({n: data for n, data in newer.items() if n != READING_PAGE}, computer.overlay)
    with computer.start(online=True) as page:
        page.goto(computer.site.root)
        expect_copy(page, "kept", f"did not arrive whole. {READING_PAGE}")
        page.context.new_page().goto(computer.site.url("glossary.html"))

        write_files(newer, computer.overlay)
        network.served.clear()
        page.reload()
        expect_copy(page, "waiting")
        assert not [path for path in network.served if "/app/" in path]
        press(page, "Open the new version")
        expect_copy(page, "waiting", "Close any other tabs")
        expect(page.get_by_text("Second edition")).to_have_count(0)

    with computer.start(online=False) as page:
        page.goto(computer.site.url(READING_PAGE))
        expect(page.get_by_text("Second edition")).to_be_visible()
        build = page.evaluate("fetch('../course.json').then((r) => r.json())")["build"]
        assert build == json.loads(newer["course.json"])["build"]

        page.goto(computer.site.root)
        press(page, "Remove the offline copy")
        expect_copy(page, "none")
        assert (
            page.evaluate("navigator.serviceWorker.getRegistrations().then((a) => a.length)") == 0
        )
