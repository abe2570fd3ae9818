"""The lessons' own solutions, against a server that plays each provider."""

import json

import pytest

from looplab_site.authoring import LessonRun
from tests.looplab.providers.cells import endpoint_of
from tests.looplab.providers.lesson_code import definitions, lesson
from tests.looplab.providers.mock.quirks import QUIRKS, VARIANTS
from tests.looplab.providers.mock.server import MockProvider

each_provider = pytest.mark.parametrize(
    ("preset", "quirks"), VARIANTS, ids=[quirks.__name__ for _, quirks in VARIANTS]
)


def kernel_for(lesson_id, provider, **changes):
    """A kernel that has the lesson's definitions and solutions, and has made no call yet."""
    run = LessonRun(lesson(lesson_id), endpoint_of(provider, **changes))
    value_of(run, definitions(lesson_id))
    return run


def value_of(run, code):
    result = run.execute(code)
    assert result.error is None, (result.error, result.notes)
    return result.value


@each_provider
def test_plain_text_and_conversation(preset, quirks):
    with MockProvider(preset, quirks) as provider:
        run = kernel_for("03-conversation", provider)
        value_of(run, "history = []\nawait say(history, 'My name is Noor.')")
        assert "Noor" in value_of(run, "await say(history, 'What is my name?')")


@each_provider
def test_the_loop_with_no_arguments_then_parallel_calls(preset, quirks):
    with MockProvider(preset, quirks) as provider:
        answer = value_of(
            kernel_for("05-the-loop", provider),
            "await agent('Which of our servers are down?', SERVER_TOOLS, SERVER_FUNCTIONS)",
        )
    assert "pay.teapot.example" in answer
    assert [m["role"] for m in provider.posts[-1].body["messages"]].count("tool") == 4


@each_provider
def test_recovering_from_staged_faults(preset, quirks):
    with MockProvider(preset, quirks) as provider:
        run = kernel_for("08-when-things-fail", provider)
        code = """
        with faults("invented_tool", "broken_arguments"):
            answer = await agent("Where is order 1042?", [get_order])
        answer
        """
        assert "shipped" in value_of(run, code)
    assert provider.refusals == []


@each_provider
def test_options_that_the_lessons_send(preset, quirks):
    with MockProvider(preset, quirks) as provider:
        run = kernel_for("05-the-loop", provider)
        value_of(run, "asked = [{'role': 'user', 'content': 'Where is order 1042?'}]")
        reply = value_of(
            run, "await chat(asked, tools=TOOLS, temperature=0.5, seed=1, store=False)"
        )
        assert reply["tool_calls"][0]["function"]["name"] == "get_order"
        assert not value_of(run, "await chat(asked, tools=TOOLS, tool_choice='none')").get(
            "tool_calls"
        )
        forced = {"type": "function", "function": {"name": "check_stock"}}
        reply = value_of(run, f"await chat(asked, tools=TOOLS, tool_choice={forced})")
        called = [call["function"]["name"] for call in reply.get("tool_calls", [])]
        # Ollama cannot be made to call a tool, only kept from calling the others.
        assert called == ["check_stock"] or (preset, called) == ("ollama", [])
        for limit in ("max_tokens", "max_completion_tokens"):
            assert "cut off" in str(run.execute(f"await chat(asked, {limit}=1)").error)

        value_of(run, "asked = [{'role': 'user', 'content': 'Give as JSON: the age is 31.'}]")
        schema = {"type": "object", "properties": {"age": {"type": "integer", "minimum": 0}}}
        schema["required"] = ["age"]
        form = {"type": "json_schema", "json_schema": {"name": "person", "schema": schema}}
        text = value_of(run, f"text_of(await chat(asked, response_format={form}))")
        assert json.loads(text) == {"age": 31}
        text = value_of(run, "text_of(await chat(asked, response_format={'type': 'json_object'}))")
        if preset == "anthropic":
            assert "one JSON object" in provider.posts[-1].body["messages"][0]["content"]
        else:
            assert isinstance(json.loads(text), dict)


@each_provider
def test_streamed_parallel_calls(preset, quirks):
    with MockProvider(preset, quirks) as provider:
        run = kernel_for("18-streaming", provider)
        answer = value_of(run, "await agent('Where are orders 1041 and 1043?', [get_order])")
    assert "1041" in answer and "1043" in answer
    assert [post.body["stream"] for post in provider.posts] == [True, True]


@pytest.mark.parametrize("preset", ["gemini", "groq", "anthropic"])
def test_a_check_passes_whatever_the_address_and_never_calls_the_provider(preset):
    with MockProvider(preset) as provider:
        [result] = kernel_for("05-the-loop", provider).execute("await check('agent_loop')").checks
    assert (result["status"], provider.received) == ("passed", []), result["message"]


@pytest.mark.parametrize("preset", QUIRKS)
def test_a_history_written_by_the_other_providers(preset):
    history = []
    for writer in ("openai", "gemini", "ollama", "llamacpp"):
        call = {"id": f"call_{writer}", "type": "function"}
        call["function"] = {"name": "get_order", "arguments": '{"order_id": 1042}'}
        choice = {"message": {"role": "assistant", "content": None, "tool_calls": [call]}}
        QUIRKS[writer]().dress(choice | {"finish_reason": "tool_calls"})
        result = {"role": "tool", "tool_call_id": call["id"], "content": "shipped"}
        history += [{"role": "user", "content": "Where is order 1042?"}, choice["message"], result]
    history.append({"role": "user", "content": "What is 6 times 7?"})
    with MockProvider(preset) as provider:
        run = kernel_for("05-the-loop", provider)
        assert "42" in value_of(run, f"await agent_loop({history}, TOOLS, FUNCTIONS)")


def test_mistral_takes_a_history_with_an_empty_reply():
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": ""}]
    history.append({"role": "user", "content": "What is 6 times 7?"})
    with MockProvider("mistral") as provider:
        run = kernel_for("05-the-loop", provider)
        assert "42" in value_of(run, f"text_of(await chat({history}))")


@pytest.mark.parametrize("preset", ["openai", "anthropic", "mistral"])
def test_the_servers_do_refuse_what_is_not_adapted(preset):
    with MockProvider(preset) as provider:
        run = kernel_for("05-the-loop", provider, preset="custom")
        ask = [{"role": "user", "content": "Hi"}]
        assert run.execute(f"await chat({ask}, tools=TOOLS, temperature=0, seed=1)").error
    assert provider.refusals
