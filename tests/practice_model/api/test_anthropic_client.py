"""Anthropic's official client, over HTTP, with replies held to that package's own types."""

import anthropic
import pydantic
import pytest
from anthropic.types import Message, RawMessageStreamEvent

from tests.practice_model.api.wire import MANY_CITIES, PARAMETERS, USER, events_of, post, send

TOOL = {"name": "weather", "description": "Get the weather in a city.", "input_schema": PARAMETERS}
SUM = [{"role": "user", "content": "What is 6 times 7?"}]
ASK = {"model": "m", "max_tokens": 200}


@pytest.fixture(scope="module")
def client(port):
    with anthropic.Anthropic(base_url=f"http://127.0.0.1:{port}", api_key="any") as client:
        yield client


def test_a_round_of_tools(client):
    reply = client.messages.create(**ASK, messages=[USER], tools=[TOOL])
    [call] = reply.content
    assert (reply.stop_reason, call.input) == ("tool_use", {"city": "Oslo"})
    result = {"type": "tool_result", "tool_use_id": call.id, "content": "sleet"}
    turns = [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [result]}]
    answer = client.messages.create(**ASK, messages=[USER, *turns], tools=[TOOL])
    assert answer.stop_reason == "end_turn"
    assert "sleet" in answer.content[0].text.lower()


@pytest.mark.parametrize("asked", [{"messages": SUM}, {"messages": [MANY_CITIES], "tools": [TOOL]}])
def test_a_stream_adds_up_to_the_whole_reply(client, asked):
    whole = client.messages.create(**ASK, **asked)
    with client.messages.stream(**ASK, **asked) as stream:
        streamed = stream.get_final_message()
    assert streamed.to_dict(exclude_none=True) == whole.to_dict(exclude_none=True)
    assert whole.content


def test_parse(client):
    class Person(pydantic.BaseModel):
        name: str
        age: int

    messages = [{"role": "user", "content": "My name is Ada Quill and I am 36 years old."}]
    reply = client.messages.parse(**ASK, messages=messages, output_format=Person)
    assert reply.parsed_output == Person(name="Ada Quill", age=36)


def test_a_refusal_is_the_clients_own_error(client):
    with pytest.raises(anthropic.BadRequestError, match="'system' field") as raised:
        client.messages.create(**ASK, messages=[{"role": "system", "content": "Hi."}, USER])
    assert raised.value.body["error"]["type"] == "invalid_request_error"


@pytest.mark.parametrize("limit", [0, 2, 200])
@pytest.mark.parametrize("asked", [{"messages": SUM}, {"messages": [MANY_CITIES], "tools": [TOOL]}])
def test_replies_and_events_fit_the_published_types(asked, limit):
    reply = Message.model_validate(post("/v1/messages", max_tokens=limit, **asked), strict=True)
    assert (reply.stop_reason == "max_tokens") == (limit < 200)
    assert reply.usage.output_tokens <= limit
    for event in events_of(send("/v1/messages", max_tokens=limit, stream=True, **asked)):
        if event["type"] != "ping":
            pydantic.TypeAdapter(RawMessageStreamEvent).validate_python(event, strict=True)
