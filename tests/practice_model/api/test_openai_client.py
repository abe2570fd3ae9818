"""The official client, over HTTP, with replies held to that package's own types."""

import json

import openai
import pydantic
import pytest
from openai.types import Model
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent

from tests.practice_model.api.wire import (
    FLAT_TOOL,
    MANY_CITIES,
    RESPONSES,
    TOOL,
    USER,
    events_of,
    post,
    send,
)

SUM = [{"role": "user", "content": "What is 6 times 7?"}]
INTRODUCTION = "My name is Ada Quill and I am 36 years old."


class Person(pydantic.BaseModel):
    name: str
    age: int
    email: str | None


@pytest.fixture(scope="module")
def client(port):
    with openai.OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key="any") as client:
        yield client


def test_plain_reply_and_models(client):
    [model] = client.models.list().data
    Model.model_validate(model.to_dict(), strict=True)
    reply = client.chat.completions.create(model=model.id, messages=SUM)
    assert "42" in reply.choices[0].message.content


def test_a_round_of_tools(client):
    ask = client.chat.completions.create
    message = ask(model="m", messages=[USER], tools=[TOOL]).choices[0].message
    [call] = message.tool_calls
    assert json.loads(call.function.arguments) == {"city": "Oslo"}
    result = {"role": "tool", "tool_call_id": call.id, "content": "sleet"}
    answer = ask(model="m", messages=[USER, message, result], tools=[TOOL])
    assert "sleet" in answer.choices[0].message.content.lower()


def test_streamed_calls_join_up(client):
    messages = [{"role": "user", "content": "What is the weather in Oslo and in Lima?"}]
    tools = [{"type": "function", "function": TOOL["function"] | {"strict": True}}]
    with client.chat.completions.stream(model="m", messages=messages, tools=tools) as stream:
        calls = stream.get_final_completion().choices[0].message.tool_calls
    assert [call.function.parsed_arguments["city"] for call in calls] == ["Oslo", "Lima"]


def test_parse(client):
    messages = [{"role": "user", "content": INTRODUCTION}]
    chat = client.chat.completions.parse(model="m", messages=messages, response_format=Person)
    response = client.responses.parse(model="m", input=INTRODUCTION, text_format=Person)
    expected = Person(name="Ada Quill", age=36, email=None)
    assert chat.choices[0].message.parsed == response.output_parsed == expected


def test_responses_with_a_function_call(client):
    [call] = client.responses.create(model="m", input=[USER], tools=[FLAT_TOOL]).output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "sleet"}
    with client.responses.stream(
        model="m", input=[USER, call, result], tools=[FLAT_TOOL]
    ) as stream:
        assert "sleet" in stream.get_final_response().output_text.lower()


def test_a_refusal_becomes_the_clients_own_error(client):
    with pytest.raises(openai.BadRequestError) as refused:
        client.chat.completions.create(model="m", messages=[])
    assert (refused.value.param, refused.value.code) == ("messages", "empty_array")


@pytest.mark.parametrize("limit", [None, 16])
@pytest.mark.parametrize("with_tools", [False, True])
def test_replies_pass_strict_validation(with_tools, limit):
    chat = {"messages": [MANY_CITIES], "tools": [TOOL] * with_tools, "max_tokens": limit}
    ChatCompletion.model_validate(post(**chat), strict=True)
    for chunk in events_of(send(**chat, stream=True, stream_options={"include_usage": True})):
        ChatCompletionChunk.model_validate(chunk, strict=True)

    request = {"input": [MANY_CITIES], "tools": [FLAT_TOOL] * with_tools}
    request["max_output_tokens"] = limit
    Response.model_validate(post(RESPONSES, **request), strict=True)
    event_type = pydantic.TypeAdapter(ResponseStreamEvent)
    for event in events_of(send(RESPONSES, **request, stream=True)):
        event_type.validate_python(event, strict=True)
