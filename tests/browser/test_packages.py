"""Real packages in the browser: the site's own, a course's, and `%pip` from loopback."""

import json
import re
import socket

import pytest

from looplab.hosts.notes import MIME as NOTE
from tests.browser.harness import Notebook, serve_site
from tests.browser.harness.servers import WithoutStackSwitching
from tests.wheels import lock_entry, serve_index, wheel

QUICK_START = """\
from openai import OpenAI
client = OpenAI()
reply = client.chat.completions.create(model=LLM_MODEL, messages=[{"role": "user", "content": "What is 6 * 7?"}])
print(reply.choices[0].message.content)"""  # noqa: E501
CREATE = 'chat.completions.create(model=LLM_MODEL, messages=[{"role": "user", "content": "Hi"}]'
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
# It draws as matplotlib's inline backend does: through IPython's `post_execute` event.
CHARTS = f"""
from IPython import get_ipython
from IPython.display import display
waiting = []
def flush():
    while waiting:
        display({{"image/png": waiting.pop(), "text/plain": "<Figure>"}}, raw=True)
get_ipython().events.register("post_execute", flush)
def plot():
    waiting.append({PIXEL!r})
"""
FOR_PYODIDE = "cp314-cp314-pyemscripten_2026_0_wasm32"
ARRAYS = wheel("arrays", tag=FOR_PYODIDE)
BUILT_CHARTS = wheel("charts", source=f"import arrays\n{CHARTS}", tag=FOR_PYODIDE)
ON_PYPI = {
    **wheel("report", requires=["charts", "pydantic>=2"], source="import charts"),
    **wheel("native", tag="cp314-cp314-manylinux_2_28_x86_64"),
}


@pytest.fixture(scope="module")
def index():
    with serve_index(ON_PYPI, ARRAYS | BUILT_CHARTS) as server:
        yield server


@pytest.fixture(scope="module")
def book(shared_visitor, site_folder, index, tmp_path_factory):
    """A notebook for which both PyPI and Pyodide's distribution are on loopback."""
    overlay = tmp_path_factory.mktemp("overlay")
    [lock] = site_folder.glob("app/runtime/packages/pyodide-lock.*.json")
    packages = lock_entry(ARRAYS) | lock_entry(BUILT_CHARTS, ["arrays", "six"])
    replacement = overlay / lock.relative_to(site_folder)
    replacement.parent.mkdir(parents=True)
    replacement.write_text(json.dumps({"url": index.distribution, "packages": packages}))
    with serve_site(site_folder, overlay=overlay) as site:
        notebook = Notebook(shared_visitor.new_page(), site).open("01-one-call")
        assert "42" in notebook.run("import json\n6 * 7").text
        assert not fetched(shared_visitor)
        default = f"micropip.package_index.DEFAULT_INDEX_URLS[:] = [{index.index!r}]"
        assert not notebook.run(f"import micropip\n{default}").error
        yield notebook


def fetched(visitor):
    return [url.partition("/packages/")[2] for url in visitor.requests if "/packages/" in url]


def note_of(output):
    assert not output.error
    [note] = output.data(NOTE)
    return f"{note['title']}: {note['text']}"


def test_a_package_that_did_not_download_can_be_imported_once_the_network_is_back(book):
    book.page.context.set_offline(True)
    failed = book.run("import pydantic")
    book.page.context.set_offline(False)
    assert "did not download" in note_of(failed)
    assert "Loaded pydantic" in book.run("from pydantic import BaseModel").text


def test_the_quick_start_runs_as_it_stands(book, shared_visitor):
    output = book.run(QUICK_START)
    assert re.fullmatch(r".*42.*\n", output.printed) and not output.data(NOTE), output.text
    [trace] = output.traces
    assert [call["by"] for call in trace["calls"]] == ["practice"]
    assert not [name for name in fetched(shared_visitor) if name.startswith("pydantic-ai")]


def test_both_clients_stream_from_the_chosen_model(book, mock_endpoint):
    output = book.run(
        "from openai import AsyncOpenAI, OpenAI\nfrom looplab import LLM_MODEL, connect\n"
        "clients = OpenAI(), AsyncOpenAI()\n"
        f"connect({mock_endpoint.base_url!r}, 'remote')\n"
        f"first = list(clients[0].{CREATE}, stream=True))\n"
        f"second = [chunk async for chunk in await clients[1].{CREATE}, stream=True)]\n"
        "connect('https://practice.invalid/v1', 'practice')\n"
        "print(len(first) > 2, len(second) > 2)"
    )
    assert output.printed == "True True\n", output.text
    assert [sent.json["model"] for sent in mock_endpoint.requests if sent.body] == ["remote"] * 2


def test_stop_ends_a_blocking_call(book):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        cell = book.add_cell(
            "from openai import OpenAI\nfrom looplab import LLM_MODEL\n"
            f"OpenAI(base_url={address!r}, api_key='none').{CREATE})"
        )
        book.start(cell)
        book.cell(cell).get_by_role("button", name="Stop").click()
        assert note_of(book.finish(cell)).startswith("Stopped")
    assert "42" in book.run("6 * 7").text


def test_pip_installs_all_or_nothing_and_a_plot_shows(book, index):
    [path] = (f"/pyodide/{name}" for name in ARRAYS)
    data = index.files.pop(path)
    assert "answered 404" in note_of(book.run("%pip install report"))
    assert "%pip install" in book.run("import report").data(NOTE)[0]["text"]
    index.files[path] = data

    cell = book.add_cell("%pip install -q report\nimport report\nreport.charts.plot()")
    output = book.run_cell(cell)
    assert "Installed arrays 1.0, charts 1.0, report 1.0" in output.text, output.text
    assert output.data("image/png") == [PIXEL]
    book.cell(cell).locator(".jp-OutputArea img").wait_for()
    assert "Installed already" in book.run("%pip install report openai").text
    assert not [path for path in index.seen if "pydantic" in path or "openai" in path]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("%pip install native", "native cannot be installed in a browser"),
        ("%pip install nmupy", "no package named nmupy"),
        ("pip install nmupy", "no package named nmupy"),
        ("%pip install pydantic==1.10", "This Python has `pydantic==2."),
        ("!pip install native", "Write `%pip install native` instead"),
    ],
)
def test_what_cannot_be_installed_gets_a_note(book, source, words):
    assert words in note_of(book.run(source))


def test_no_network_gets_a_note(book):
    with serve_index({}) as gone:
        pass
    assert "Could not reach" in note_of(book.run(f"%pip install -i {gone.index} anything"))


def test_without_jspi_the_async_client_works_and_the_other_points_to_it(visitor, site_folder):
    with serve_site(site_folder, handler=WithoutStackSwitching) as site:
        book = Notebook(visitor.new_page(), site).open("01-one-call")
        assert "AsyncOpenAI()" in note_of(book.run(QUICK_START))
        awaited = QUICK_START.replace("OpenAI", "AsyncOpenAI").replace("= client", "= await client")
        assert "42" in book.run(awaited).printed
