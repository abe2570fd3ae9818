import asyncio
import re

import pytest

from looplab.http import NetworkError, Request, Response
from looplab.providers import STAND_IN, explain, explain_failure
from looplab.providers.endpoint import Endpoint
from looplab.providers.presets import read_data
from tests.looplab.providers.cases import KEY, RESPONSES, body_of
from tests.looplab.providers.cells import CALL, endpoint_of, run_cells
from tests.looplab.providers.mock.server import (
    Answer,
    MockProvider,
    answer_named,
    stream_answer,
)

WORDING = read_data("problems")["explanations"]
LOCAL = "http://localhost:9/v1"
REMOTE = "http://models.example/v1"


def request_to(base_url, authorization=f"Bearer {STAND_IN}"):
    return Request(f"{base_url}/chat/completions", "POST", {"authorization": authorization}, b"{}")


@pytest.fixture(scope="module")
def provider():
    with MockProvider() as provider:
        yield provider


@pytest.mark.parametrize("name", RESPONSES)
def test_each_error_is_explained_even_when_the_learners_code_then_fails(provider, name):
    case = RESPONSES[name]
    provider.staged[:] = [answer_named(name)]
    read = 'response = await post()\n(await response.json())["choices"][0]["message"]'
    run = run_cells(endpoint_of(provider), CALL, read)
    response = run.names["response"]
    assert (response.status, asyncio.run(response.bytes())) == (case["status"], body_of(case))
    if case["kind"] is None:
        assert (run.notes, run.error) == ([], None)
        return
    [note] = run.notes
    assert note["title"] == WORDING[case["kind"]]["title"]
    assert case["said"] in note["text"]
    assert not re.search(r"\{[a-z]+\}|``|  ", note["text"])


def test_an_error_after_a_stream_has_begun(provider):
    hello = {"choices": [{"delta": {"content": "Hel"}}]}
    failure = RESPONSES["groq broken call"]["body"]
    provider.staged[:] = [stream_answer([": wait", hello, "event: error", failure])]
    run = run_cells(endpoint_of(provider), CALL, "await (await post(stream=True)).text()")
    assert [note["title"] for note in run.notes] == [WORDING["bad_tool_call"]["title"]]


def test_a_silent_server(provider):
    provider.staged[:] = [Answer(200, [], silent=True)]
    run = run_cells(endpoint_of(provider), CALL, "await post(timeout=0.05)")
    assert isinstance(run.error, TimeoutError)
    assert [note["title"] for note in run.notes] == [WORDING["timeout"]["title"]]


@pytest.mark.parametrize(
    ("sent", "key", "kind"),
    [
        (request_to(LOCAL), KEY, "wrong_key"),
        (request_to(LOCAL), "", "no_key"),
        (request_to(LOCAL, ""), KEY, "key_not_sent"),
        (request_to(LOCAL, STAND_IN), KEY, "key_not_sent"),
        (request_to(LOCAL, "Bearer {LLM_API_KEY}"), KEY, "key_not_sent"),
        (request_to(REMOTE), KEY, "key_kept_back"),
    ],
)
def test_a_401_names_what_happened_to_the_key(sent, key, kind):
    assert explain(sent, 401, b"{}", Endpoint(LOCAL, "m", "custom", key)).kind == kind


@pytest.mark.parametrize(
    ("preset", "url", "failure", "listing", "kind", "words"),
    [
        ("openai", REMOTE, "blocked", 401, "hidden_wrong_key", "OpenAI rejects the key"),
        ("openai", REMOTE, "blocked", 200, "blocked_call", "no headers besides"),
        ("ollama", LOCAL, "blocked", None, "blocked", "OLLAMA_ORIGINS=https://course.example"),
        ("ollama", LOCAL, "unreachable", None, "not_listening", "ollama serve"),
        ("custom", "https://models.example/v1", "unreachable", None, "unreachable", "connection"),
        ("custom", REMOTE, "unreachable", None, "insecure", "https address"),
        ("custom", REMOTE, "dropped", None, "dropped", "models.example"),
    ],
)
def test_network_failures_are_told_apart(preset, url, failure, listing, kind, words):
    async def fetch(request):
        assert (request.url, request.headers["authorization"]) == (f"{url}/models", f"Bearer {KEY}")
        if listing is None:
            raise NetworkError("Failed to fetch", "blocked")
        return Response.of(listing, {})

    endpoint = Endpoint(url, "m", preset, KEY)
    found = asyncio.run(
        explain_failure(request_to(url), failure, endpoint, fetch, "https://course.example")
    )
    assert found.kind == kind
    assert words in found.text
