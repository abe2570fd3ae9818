"""One notebook, moved from provider to provider through the dialog without changing a cell."""

import json

import pytest
from playwright.sync_api import expect

from looplab.providers import STAND_IN
from tests.browser.model_dialog import ModelDialog, open_with_definitions, value_of
from tests.looplab.providers.cases import KEY, RANDOM
from tests.looplab.providers.mock.quirks import QUIRKS
from tests.looplab.providers.mock.server import (
    Answer,
    MockProvider,
    answer_named,
    stream_answer,
)

AGENT = "await agent('Which of our servers are down?', SERVER_TOOLS, SERVER_FUNCTIONS)"
HELLO = "await chat([{'role': 'user', 'content': 'Hello'}])"
POST = "await pyfetch({url}, method='POST', headers=HEADERS, body='{{}}', timeout={timeout})"


def post(url="LLM_BASE_URL + '/chat/completions'", timeout=60):
    return POST.format(url=url, timeout=timeout)


@pytest.fixture(scope="module")
def notebook(shared_visitor, site):
    return open_with_definitions(shared_visitor.new_page(), site, "05-the-loop")


@pytest.fixture
def dialog(notebook):
    return ModelDialog(notebook.page)


@pytest.mark.parametrize("preset", QUIRKS)
def test_the_lessons_loop_works_with(preset, notebook, dialog):
    with MockProvider(preset) as provider:
        dialog.use(provider)
        expect(dialog.button).to_contain_text(provider.model)
        output = notebook.run(f"print({AGENT})")
    assert "pay.teapot.example" in output.printed, output.text
    assert (len(provider.posts), provider.refusals) == (3, [])
    change = {"openai": "Set `reasoning_effort`", "anthropic": "Added the header"}.get(preset, "")
    assert change in json.dumps(output.traces)


def test_network_failures_are_told_apart(notebook, dialog):
    with MockProvider("openai", key="the-right-key") as openai:
        dialog.use(openai, key=KEY)
        assert "OpenAI rejects the key" in notebook.run(HELLO).text
    with MockProvider("lmstudio", cors=False) as lmstudio:
        dialog.use(lmstudio)
        assert "Turn on CORS" in notebook.run(HELLO).text
    assert "Nothing is listening" in notebook.run(HELLO).text


def test_errors_explain_themselves_also_when_the_code_then_fails(notebook, dialog):
    with MockProvider("openrouter") as provider:
        dialog.use(provider)
        for name, words, error in [
            ("openrouter error inside a 200", "The status was 200", "upstream is down"),
            ("openai no credit", "out of credit", "429"),
            ("openai rate limit", "a rate limit", "429"),
            ("openai retired model", "is retired", "404"),
            ("sign-in page", "A web page came back", "JSONDecodeError"),
        ]:
            provider.staged.append(answer_named(name))
            output = notebook.run(HELLO)
            assert words in output.text and error in output.error
        provider.staged.append(Answer(200, [], silent=True))
        assert "The model took too long" in notebook.run(post(timeout=0.3)).text


def test_the_key_reaches_its_endpoint_and_nothing_else(notebook, dialog):
    with MockProvider() as provider, MockProvider() as other:
        dialog.use(provider)
        assert value_of(notebook, "from looplab import LLM_API_KEY\nLLM_API_KEY") == STAND_IN

        elsewhere = f"{other.base_url}/chat/completions"
        provider.staged.append(Answer(307, [], {"Location": elsewhere}))
        assert "was not followed" in notebook.run(post()).text
        assert "Your key is for another address" in notebook.run(post(repr(elsewhere))).text
        assert [each.headers["authorization"] for each in other.posts] == [f"Bearer {STAND_IN}"]

        provider.key = "rotated-since"
        assert "Invalid API key: [key hidden]" in notebook.run(HELLO).error
        halves = [{"choices": [{"delta": {"content": half}}]} for half in (KEY[:12], KEY[12:])]
        provider.staged.append(stream_answer(halves))
        assert "[key hidden]" in value_of(notebook, f"await ({post()}).text()")
    assert {each.headers["authorization"] for each in provider.posts} == {f"Bearer {KEY}"}
    everything = notebook.run("import os\nprint(In, globals(), os.environ)").printed
    assert RANDOM[8:] not in everything + json.dumps(notebook.cells()) + notebook.page.content()


def test_connect_in_a_cell_shows_in_the_header_and_a_typed_key_is_warned_of(notebook, dialog):
    typed = f"gsk_{RANDOM[::-1]}"
    with MockProvider(key=typed) as provider:
        pasted = (provider.origin.removeprefix("http://"), provider.model, f"Bearer {typed}\n")
        output = notebook.run(f"import looplab\nlooplab.connect{pasted}\n{HELLO}\n1 / 0")
    assert "This cell seems to hold an API key" in output.text
    assert (len(provider.posts), provider.refusals) == (1, [])
    assert "ZeroDivisionError" in output.error and typed not in json.dumps(output.items)
    expect(dialog.button).to_contain_text("set in code")

    dialog.open().choose("Practice model")
    dialog.save()
    expect(dialog.button).to_contain_text("Practice model")
    assert value_of(notebook, "LLM_MODEL") == "practice"


def test_a_key_in_a_cell_that_is_never_run_is_warned_of_until_it_is_deleted(notebook):
    for index, cell in enumerate(notebook.cells()):
        if "gsk_" in cell["source"]:
            notebook.set_source(index, "")
    banner = notebook.page.locator("[data-notice=typed-key]")
    expect(banner).to_have_count(0)
    index = notebook.add_cell(f"# my key: {KEY}")
    expect(banner).to_contain_text("seems to hold an API key")
    notebook.set_source(index, "")
    expect(banner).to_have_count(0)


def test_the_key_follows_the_tab_to_the_next_lesson(notebook, dialog):
    with MockProvider() as provider:
        dialog.use(provider)
        notebook.page.on("dialog", lambda leaving: leaving.accept())
        notebook.page.get_by_role("link", name="You be the model").last.click()
        notebook.page.wait_for_url("**06-you-be-the-model*")
        notebook.wait().run_cell(notebook.find("The agent so far"))
        assert notebook.run(HELLO).error is None
    assert [each.headers["authorization"] for each in provider.posts] == [f"Bearer {KEY}"]
