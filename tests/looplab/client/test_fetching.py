import asyncio
import json
import socket
import threading

import pytest

from looplab.http import HttpStatusError, Response, Timeout
from tests.looplab.loopback import say_hello, serving

URL = 'f"{LLM_BASE_URL}/chat/completions"'
KEY = "k9Zt4Qw7Lm2Xc8Vb5Nd1Rs6H"


def test_the_practice_model_answers_without_a_socket(lab, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("It used the network."))
    assert "5" in lab.run("await reply()")["message"]["content"]
    assert lab.names["LLM_BASE_URL"] == "https://practice.invalid/v1"
    assert [call["by"] for call in lab.calls] == ["practice"]
    assert lab.notes == []


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (f'{URL}, method="POST", json={{}}', "body=json.dumps"),
        (f'{URL}, method="POST", data="x"', "body=json.dumps"),
        (f'{URL}, method="POST", body={{"a": 1}}', "body=json.dumps"),
        (f'{URL}, method="POST", body=str({{"a": 1}})', "json.dumps, not str"),
        (f'{URL}, method="POST", messages=[]', "inside the body"),
        (f'{URL}, method="POST"', "Add body="),
        (f'{URL}, body="{{}}"', 'method="POST"'),
        ('"{LLM_BASE_URL}/models"', "Put an f before the quote"),
        ('"/chat/completions"', "http:// or https://"),
        ('"file:///etc/hostname"', "http:// or https://"),
        ('"http://127.0.0.1:port/"', "not a web address"),
        ("None", "the address"),
        (f'{URL}, headers={{"Authorization", "Bearer x"}}', "dict, not a set"),
        (f'{URL}, headers={{"Authorization": "Bearer {{LLM_API_KEY}}"}}', "needs an f"),
        (f'{URL}, headers={{"Authorization": "Bearer a\\nb: c"}}', "line break"),
        (f'{URL}, headers={{"Authorization": "Bearer “a”"}}', "curly quote"),
        (f'{URL}, headers={{"Content Type": "x"}}', "no spaces"),
        (f'{URL}, timeout="soon"', "number of seconds"),
    ],
)
def test_a_slip_in_the_call_names_its_fix(lab, arguments, fix):
    with pytest.raises((TypeError, ValueError)) as raised:
        lab.run(f"await pyfetch({arguments})")
    assert fix in str(raised.value)


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize(
    ("slip", "fix"),
    [
        ('response.json()["choices"]', "data = await response.json()"),
        ('await response.json()["choices"]', "data = await response.json()"),
        ('response.json().get("choices")', "data = await response.json()"),
        ('response["choices"]', "data = await response.json()"),
        ("response.status_code", "response.status"),
        ("response.content", "await response.bytes()"),
        ("response.text[:10]", "await response.text()"),
        ("[line for line in response.lines()]", "async for line in"),
    ],
)
def test_a_slip_with_the_response_names_its_fix(lab, slip, fix):
    with pytest.raises((TypeError, AttributeError)) as raised:
        lab.run(f"response = await post()\n{slip}")
    assert fix in str(raised.value)


def test_a_body_can_be_read_twice_and_in_a_task(lab):
    text, data = lab.run("r = await post()\nawait asyncio.gather(r.string(), r.json())")
    assert json.loads(text) == data


def test_lines_survive_any_cut():
    whole = "data: thé ☕\r\n\r\ndata: two\nlast".encode()

    async def lines(cut):
        return [line async for line in Response.of(200, [whole[:cut], whole[cut:]]).lines()]

    for cut in range(len(whole)):
        assert asyncio.run(lines(cut)) == ["data: thé ☕", "", "data: two", "last"]


def test_a_refusal_comes_back_as_it_is_with_one_note(lab):
    response = lab.run("await post(messages=[])\nawait post(messages=[])")
    assert (response.status, response.ok, response.status_text) == (400, False, "Bad Request")
    assert len(lab.notes) == 1
    with pytest.raises(HttpStatusError, match="400 Bad Request.*messages"):
        response.raise_for_status()


def test_headers_that_a_provider_needs_are_asked_for(lab):
    lab.run("HEADERS = None\nawait post()")
    (note,) = lab.notes
    assert "Authorization" in note and "Content-Type" in note


def test_a_stream_is_handed_on_as_it_arrives(lab):
    lab.names["first_was_read"] = first_was_read = threading.Event()

    def stream(handler):
        handler.begin(200, Content_Type="text/event-stream")
        handler.wfile.write(b"data: 1\n")
        handler.wfile.write(b"data: 2\n" if first_was_read.wait(20) else b"too late\n")

    with serving(stream) as server:
        lines = lab.run(f"""
            connect("{server.url}", "m")
            lines = []
            async for line in (await post(stream=True)).lines():
                lines.append(line)
                first_was_read.set()
            lines
        """)
    assert lines == ["data: 1", "data: 2"]


def test_silence_is_a_timeout_and_is_not_retried(lab):
    over = threading.Event()
    with serving(lambda handler: over.wait(20)) as server:
        with pytest.raises(Timeout):
            lab.run(f'await pyfetch("{server.url}/responses", method="POST", body="", timeout=0.2)')
        over.set()
    assert len(server.seen) <= 1
    assert len(lab.notes) == 1


def test_a_body_that_breaks_off_is_an_error(lab):
    def half(handler):
        handler.begin(200, Content_Length="100")
        handler.wfile.write(b"{")

    with serving(half) as server, pytest.raises(OSError) as raised:
        lab.run(f'connect("{server.url}", "m")\nawait post()')
    assert raised.value.kind == "dropped"


def test_a_redirect_does_not_take_the_key_along(lab):
    with (
        serving(say_hello) as elsewhere,
        serving(lambda handler: handler.begin(302, Location=elsewhere.url)) as server,
    ):
        response = lab.run(f'connect("{server.url}", "m", "{KEY}")\nawait post()')
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert (response.status, elsewhere.seen) == (302, [])


def test_other_web_requests_are_not_model_calls(lab):
    with serving(lambda handler: handler.begin(404)) as server:
        status = lab.run(f"""
            limit_calls(1)
            with faults("rate_limit"):
                statuses = [(await pyfetch("{server.url}/thé vert")).status for _ in range(2)]
            statuses
        """)
    assert status == [404, 404]
    assert server.seen[0].path == "/v1/th%C3%A9%20vert"
    assert lab.notes == []
