import json
import random
from urllib.parse import quote

import pytest

from looplab.http import Request
from looplab.providers import STAND_IN, StreamRedactor, protect, redact, redact_body, with_key
from looplab.providers.endpoint import PRACTICE, Endpoint
from looplab.providers.redaction import HIDDEN
from tests.looplab.providers.cases import KEY, RANDOM
from tests.looplab.providers.cells import CALL, endpoint_of, run_cells
from tests.looplab.providers.mock.server import Answer, MockProvider, stream_answer

BASE = "https://school.example/team/v1"


def delta(**fields):
    return {"choices": [{"index": 0, "delta": fields}]}


def deltas_in(body):
    events = [line[5:] for line in body.decode().splitlines() if line.startswith("data: {")]
    return [json.loads(event)["choices"][0]["delta"] for event in events]


def cut(whole, chance):
    places = sorted(chance.sample(range(1, len(whole)), chance.randint(0, 30)))
    return [whole[start:end] for start, end in zip([0, *places], [*places, None], strict=True)]


@pytest.mark.parametrize(
    ("url", "gets_key"),
    [
        (f"{BASE}/chat/completions", True),
        (f"{BASE}/models?limit=5", True),
        (f"{BASE}0/chat/completions", False),
        (f"{BASE}/../../other/v1/chat/completions", False),
        (f"{BASE}/%2e%2e/other", False),
        (f"{BASE}/.\t./other", False),
        (f"{BASE}/\\other", False),
        ("http://school.example/team/v1/models", False),
        ("https://school.example:8443/team/v1/models", False),
        ("https://school.example.other.example/team/v1/models", False),
        ("https://school.example@other.example/team/v1/models", False),
        (f"https://other.example/?next={BASE}/", False),
    ],
)
def test_the_key_is_swapped_in_only_for_its_endpoint_and_only_in_headers(url, gets_key):
    request = Request(url, "POST", {"authorization": f"Bearer {STAND_IN}"}, STAND_IN.encode())
    sent = with_key(request, Endpoint(BASE, "m", "custom", KEY))
    assert sent.headers["authorization"] == f"Bearer {KEY if gets_key else STAND_IN}"
    assert sent.body == request.body


def test_an_endpoint_with_no_key_is_sent_none():
    with MockProvider(key="") as gateway:
        assert run_cells(endpoint_of(gateway), CALL, "await post()").notes == []
        gateway.key = KEY
        [note] = run_cells(endpoint_of(gateway, key=""), CALL, "await post()").notes
    assert [post.headers.get("authorization") for post in gateway.posts] == [None, None]
    assert note["title"] == "This model needs a key"


@pytest.mark.parametrize("key", [KEY, f"a/b+{RANDOM}==", "test-key", "open-sesame"])
def test_echoes_are_hidden_in_each_spelling(key):
    protect(key)
    for echo in (key, quote(key, safe=""), key.replace("/", "\\/"), f"{key[:4]}****{key[-4:]}"):
        assert redact(f"Bad key {echo}, sorry") == f"Bad key {HIDDEN}, sorry"
    assert redact(b"\xff" + key.encode() * 2) == b"\xff" + HIDDEN.encode() * 2


def test_a_long_part_of_a_key_is_hidden():
    protect(KEY)
    for start in range(len(KEY) - 15):
        assert redact(f"<{KEY[start : start + 16]}>") == f"<{HIDDEN}>"


@pytest.mark.parametrize("key", [KEY, "x", "ollama", "anything"])
def test_ordinary_text_is_left_alone(key):
    protect(key)
    text = "Ask ollama anything... keys start with sk-proj- and **bold***text is next"
    assert redact(text) == text


@pytest.mark.parametrize("seed", range(40))
def test_a_key_is_hidden_however_a_stream_is_cut(seed):
    chance = random.Random(seed)
    protect(KEY)
    text = f"Café: {KEY}, and again {KEY}"
    events = [delta(content=piece) for piece in cut(text, chance)]
    events += [
        delta(tool_calls=[{"index": 0, "function": {"arguments": piece}}])
        for piece in cut(json.dumps({"key": KEY}), chance)
    ]
    redactor = StreamRedactor()
    chunks = cut(b"".join(stream_answer(events).chunks), chance)
    deltas = deltas_in(b"".join(map(redactor.feed, chunks)) + redactor.flush())
    assert "".join(each.get("content", "") for each in deltas) == text.replace(KEY, HIDDEN)
    calls = [call for each in deltas for call in each.get("tool_calls", [])]
    assert json.loads("".join(call["function"]["arguments"] for call in calls)) == {"key": HIDDEN}


def test_a_stream_without_the_key_arrives_unchanged_and_at_most_one_event_late():
    protect(KEY)
    words = ["Two", " cups", " of", " tea", " and", " scones"]
    chunks = stream_answer([delta(content=word) for word in words]).chunks
    redactor = StreamRedactor()
    passed = [redactor.feed(chunk) for chunk in chunks]
    assert passed[:4] == [chunks[0], b"", chunks[1] + chunks[2], chunks[3]]
    # A reader may stop at [DONE], so nothing can wait for the connection to close.
    assert b"".join(passed) == b"".join(chunks) == redact_body(b"".join(chunks))


def test_an_echo_reaches_neither_the_learners_code_nor_any_output():
    with MockProvider(key="another-key-entirely") as provider:
        provider.staged.append(Answer(401, [KEY[:9].encode(), KEY[9:].encode()], {"X-Key": KEY}))
        code = "first = await post()\ntext = await first.text()\n(await post()).raise_for_status()"
        run = run_cells(endpoint_of(provider, key=KEY), CALL, code)
    assert [post.headers["authorization"] for post in provider.posts] == [f"Bearer {KEY}"] * 2
    assert (run.names["text"], run.names["first"].headers["x-key"]) == (HIDDEN, HIDDEN)
    assert HIDDEN in str(run.error)
    assert RANDOM not in json.dumps(run.outputs) + str(run.error)


@pytest.mark.parametrize("key", [KEY, "x"])
def test_the_key_goes_to_no_other_server_directly_or_by_redirect(key):
    with MockProvider(key=key) as provider, MockProvider() as other:
        elsewhere = f"{other.base_url}/chat/completions"
        provider.staged += [Answer(status, [], {"Location": elsewhere}) for status in (302, 307)]
        cells = ["await post()", "await post()", f"await post({elsewhere!r})"]
        run = run_cells(endpoint_of(provider), CALL, *cells)
    assert [each.headers["authorization"] for each in other.received] == [f"Bearer {STAND_IN}"]
    assert [note["title"] for note in run.notes] == [
        *["The server points to another address"] * 2,
        "Your key is for another address",
    ]


@pytest.mark.parametrize(
    ("endpoint", "source", "warned"),
    [
        (PRACTICE, f"key = {KEY!r}", True),
        (PRACTICE, f"# api_key = '{RANDOM}'", True),
        (Endpoint(BASE, "m", "custom", "plain-words-key"), "key = 'plain-words-key'", True),
        (PRACTICE, "lambda: connect(url, 'm', api_key='plain-words-key')", True),
        (PRACTICE, "lambda: connect(url, 'm', 'plain-words-key')", True),
        (PRACTICE, "lambda: connect(url, 'some-model', 'ollama')", False),
        (PRACTICE, CALL, False),
    ],
)
def test_a_key_typed_in_a_cell_gets_a_warning(endpoint, source, warned):
    run = run_cells(endpoint, source)
    assert [note["title"] for note in run.notes] == ["This cell seems to hold an API key"] * warned
    assert RANDOM not in json.dumps(run.outputs)
