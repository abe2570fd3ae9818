"""The model dialog on static pages, where it needs no Python."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.harness import axe, serve_site
from tests.browser.model_dialog import ModelDialog
from tests.looplab.providers.cases import KEY, RANDOM
from tests.looplab.providers.mock.quirks import QUIRKS
from tests.looplab.providers.mock.server import Answer, MockProvider, answer_named, json_answer

WRONG_KEY = f"sk-wrong-{RANDOM[::-1]}"


def dialog_on(page, url):
    # Saves the page from fetching the notebook's runtime ahead of time.
    page.add_init_script("Object.defineProperty(navigator.connection, 'saveData', {value: true})")
    page.goto(url)
    return ModelDialog(page)


@pytest.fixture
def dialog(page, site):
    return dialog_on(page, site.url("glossary.html"))


def stored(page, area):
    return page.evaluate(f"JSON.stringify({{...{area}}})")


def test_each_preset_lists_models_and_makes_a_tool_call(dialog):
    dialog.open()
    for preset in QUIRKS:
        with MockProvider(preset) as provider:
            pasted = provider.base_url.removeprefix("http://") + "/chat/completions/"
            dialog.fill(provider, base_url=pasted, key=f' "Bearer {KEY}" ', model="")
            dialog.press("List models")
            listed = dialog.dialog.get_by_role("listbox")
            expect(listed.get_by_role("option")).to_have_text([provider.model, "zeta-large"])
            listed.select_option(provider.model)
            dialog.press("Test")
            expect(dialog.outcome).to_contain_text("It works")
            expect(dialog.outcome).to_contain_text("add({")
            expect(dialog.address).to_have_value(provider.base_url)
            assert provider.refusals == []


def test_failures_are_told_apart(dialog):
    def outcome_of(provider, words, **changes):
        dialog.fill(provider, **changes).press("Test")
        expect(dialog.outcome).to_contain_text(words)
        assert RANDOM[::-1] not in dialog.outcome.inner_text()

    dialog.open()
    with MockProvider("openai") as openai:
        outcome_of(openai, "looked like a network failure", key=WRONG_KEY)
        outcome_of(openai, "That model is not available", model="gpt-4")
    with MockProvider("ollama", cors=False) as ollama:
        outcome_of(ollama, "OLLAMA_ORIGINS=http://")
    outcome_of(ollama, "Nothing is listening")
    with MockProvider("gemini") as gemini, MockProvider() as other:
        outcome_of(gemini, "Invalid API key: [key hidden]", key=WRONG_KEY)
        outcome_of(gemini, "This model needs a key", key="")
        text_only = {"choices": [{"message": {"content": "42"}, "finish_reason": "stop"}]}
        for answer, words in [
            (answer_named("openai no credit"), "out of credit"),
            (answer_named("proxy page"), "The server failed"),
            (answer_named("sign-in page"), "A web page came back"),
            (json_answer(400, {"error": "<img src=x> is bad"}), "<img src=x> is bad"),
            (json_answer(200, text_only), "did not call the tool"),
            (Answer(307, [], {"Location": f"{other.base_url}/chat/completions"}), "not followed"),
        ]:
            gemini.staged.append(answer)
            outcome_of(gemini, words)
        assert other.received == []


def test_bad_input_is_named_beside_its_field_and_nothing_is_lost(dialog):
    dialog.open().choose("Custom URL")
    dialog.address.fill("my server")
    dialog.key.fill("sk-...a1B2")
    dialog.press("Use this model")
    expect(dialog.address).to_be_focused()
    expect(dialog.dialog).to_contain_text("That is not a web address")
    dialog.address.fill("localhost:9")
    dialog.address.press("Enter")
    expect(dialog.key).to_be_focused()
    expect(dialog.dialog).to_contain_text("shortened copy of the key")
    dialog.choose("Groq")
    expect(dialog.key).to_have_value("")
    dialog.choose("Custom URL")
    expect(dialog.key).to_have_value("sk-...a1B2")
    expect(dialog.button).to_contain_text("Practice model")


def test_the_key_lasts_for_the_tab_unless_remembered(dialog, page, site):
    with MockProvider("openai") as provider, MockProvider("openai") as other:
        dialog.use(provider)
        page.goto(site.url(site.lesson("05-the-loop")["page"]))
        expect(dialog.button).to_contain_text(f"{provider.model} OpenAI")
        assert KEY not in stored(page, "localStorage") + page.content()
        second_tab = dialog_on(page.context.new_page(), site.url("glossary.html"))
        expect(second_tab.button).to_contain_text("needs a key")

        dialog.open().address.fill(other.base_url)
        dialog.press("Test")
        expect(dialog.outcome).to_contain_text("needs a key")
        assert other.received and KEY not in repr(other.received)

        dialog.address.fill(provider.base_url)
        dialog.remember.check()
        expect(dialog.dialog).to_contain_text("shared computer")
        expect(dialog.dialog).to_contain_text("every other site at")
        dialog.save()
        expect(second_tab.button).to_contain_text(f"{provider.model} OpenAI")

        dialog.open().remember.uncheck()
        dialog.save()
        second_tab.open().fill(provider).save()
        second_tab.open().press("Forget key")
        expect(dialog.button).to_contain_text("needs a key")
        assert KEY not in stored(page, "localStorage") + stored(page, "sessionStorage")


def test_the_courses_own_endpoint_is_used_until_the_learner_chooses(page, site, tmp_path):
    default = {"base_url": "http://gateway.test/v1", "model": "school-model"}
    (tmp_path / "course.json").write_text(json.dumps(site.course | {"default_model": default}))
    with serve_site(site.folder, overlay=tmp_path) as school:
        dialog = dialog_on(page, school.url())
        expect(dialog.button).to_contain_text("school-model gateway.test")
        expect(dialog.open().address).to_have_value(default["base_url"])
        expect(dialog.dialog).to_contain_text("not encrypted")
        dialog.choose("Practice model")
        dialog.save()
        page.reload()
        expect(dialog.button).to_contain_text("Practice model")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_by_keyboard_alone_and_accessible(visitor, site, scheme, width):
    page = visitor.new_page(color_scheme=scheme, viewport={"width": width, "height": 740})
    dialog = dialog_on(page, site.url())
    dialog.button.press("Enter")
    expect(dialog.dialog.get_by_role("radio", name="Practice model")).to_be_focused()
    with MockProvider() as provider:
        page.keyboard.press("ArrowUp")
        for text in (provider.base_url, KEY, " ", provider.model, " "):
            page.keyboard.press("Tab")
            page.keyboard.press("Space") if text == " " else page.keyboard.insert_text(text)
        expect(dialog.outcome).to_contain_text("Found 2 models")
    assert axe(page, "looplab-model-dialog") == []
    assert dialog.dialog.locator(".body").evaluate("e => e.scrollWidth <= e.clientWidth")
    dialog.model.press("Enter")
    expect(dialog.button).to_contain_text(provider.model)
    expect(dialog.button).to_be_focused()
