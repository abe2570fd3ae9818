"""The official client in a cell, in CPython."""

import json

import openai
import pytest

from looplab import hosts, tracing
from looplab.errors import TooManyCalls
from looplab.hosts.headless import HeadlessHost
from looplab.hosts.terminal import TerminalHost
from looplab.packages import chosen_model, connect_sdks
from looplab.providers import STAND_IN
from looplab.providers.endpoint import Endpoint
from tests.looplab.lab import Lab
from tests.looplab.loopback import say_hello, serving

KEY = "sk-Zq81Lm0Xv72Kp93Rt64Wn55Yb"
QUICK_START = """
from openai import OpenAI
client = OpenAI()
reply = client.chat.completions.create(model=LLM_MODEL, messages=QUESTION)
reply.choices[0].message.content
"""
CREATE = "client.chat.completions.create(model=LLM_MODEL, messages=QUESTION{})"


class Desktop(TerminalHost):
    hides_key = True


@pytest.fixture(autouse=True)
def connected(monkeypatch):
    connect_sdks()
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=["OpenAI", "AsyncOpenAI"])
def create(request, lab):
    """Makes `client` in the lab, and gives the code that calls it."""
    lab.run(f"import openai\nclient = openai.{request.param}(max_retries=0)")
    return lambda more="": "await " * (request.param == "AsyncOpenAI") + CREATE.format(more)


def test_the_quick_start_needs_no_import_and_is_drawn_at_its_own_line(lab):
    del lab.names["LLM_MODEL"]
    assert "5" in lab.run(QUICK_START)
    [trace] = lab.shown(tracing.MIME_TYPE)
    assert [call["by"] for call in trace["calls"]] == ["practice"]
    assert "OpenAI()" in trace["sources"][0]["text"]
    assert not lab.notes


def test_a_stream_arrives_in_pieces(lab, create):
    each = "async for" if create().startswith("await") else "for"
    pieces = lab.run(f"[c.choices[0].delta.content {each} c in {create(', stream=True')}]")
    assert len(pieces) > 2 and "5" in "".join(filter(None, pieces))
    assert lab.calls[0]["pieces"] > 1


@pytest.mark.parametrize(
    ("fault", "error"),
    [("rate_limit", openai.RateLimitError), ("timeout", openai.APITimeoutError)],
)
def test_a_fault_becomes_the_sdks_own_error(lab, create, fault, error):
    with pytest.raises(error):
        lab.run(f"with faults({fault!r}):\n    {create()}")


def test_the_call_limit_ends_a_loop_that_catches_errors(lab, create):
    loop = f"while True:\n    try:\n        {create()}\n    except Exception:\n        pass"
    with pytest.raises(TooManyCalls):
        lab.run(f"limit_calls(3)\n{loop}")
    assert len(lab.calls) == 3


def test_a_client_follows_the_choice_of_model_and_never_holds_the_key(lab, create):
    with serving(say_hello) as server:
        lab.endpoint = Endpoint(server.url, "other", key=KEY)
        assert lab.run(f"({create()}).choices[0].message.content") == "Hello"
    [seen] = server.seen
    assert seen.headers["Authorization"] == f"Bearer {KEY}"
    assert json.loads(seen.body)["model"] == "other"
    assert not [name for name in seen.headers if "stainless" in name.lower()]
    assert lab.names["client"].api_key == STAND_IN and KEY not in str(lab.host.outputs)


def test_another_address_never_gets_the_key(lab):
    with serving(say_hello) as chosen, serving(say_hello) as other:
        lab.endpoint = Endpoint(chosen.url, "model", key=KEY)
        made = f"client = OpenAI(base_url={other.url!r}, api_key=LLM_API_KEY)"
        lab.run(f"from openai import OpenAI\n{made}\n{CREATE.format('')}")
    assert KEY not in str(other.seen[0].headers) and not chosen.seen


def test_a_server_that_is_gone_is_explained(lab, create):
    with serving(say_hello) as server:
        lab.endpoint = Endpoint(server.url, "model")
    with pytest.raises(openai.APIConnectionError):
        lab.run(create())
    assert lab.notes


def test_a_key_of_the_learners_own_keeps_the_sdks_own_address(lab):
    client = lab.run(f"import openai\nopenai.OpenAI(api_key={KEY!r})")
    assert client.base_url.host == "api.openai.com"


@pytest.mark.parametrize(
    ("host", "is_chosen"), [(HeadlessHost(), True), (Desktop(), False), (TerminalHost(), False)]
)
def test_a_key_in_the_environment_is_obeyed_except_by_a_build(monkeypatch, host, is_chosen):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with hosts.using(host):
        client = openai.OpenAI()
    assert str(client.base_url).startswith(chosen_model.BASE_URL) == is_chosen
    assert client.api_key == (STAND_IN if is_chosen else KEY)


def test_a_plain_script_is_left_alone():
    with pytest.raises(openai.OpenAIError, match="credentials"):
        openai.OpenAI()


def test_where_nothing_can_block_a_note_points_to_the_async_client():
    class WithoutJspi(HeadlessHost):
        def can_block(self):
            return False

    lab = Lab(WithoutJspi())
    lab.run(QUICK_START)
    [note] = lab.notes
    assert "AsyncOpenAI()" in note and not lab.shown(tracing.MIME_TYPE)
