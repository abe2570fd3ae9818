from looplab.exercises import calling, exercise, expect, expect_started, saying, shown, tool_call
from looplab.exercises.expectations import roles
from looplab.exercises.ported_loops import (
    expect_says_turns_ran_out,
    expect_stop_at_answer,
    expect_turn_limit,
    look_up_tool,
    play,
)
from looplab.http import Response


def look_up_call(attempt):
    return tool_call("look_up", {"key": attempt.word()})


def expect_sdk_objects_converted(run):
    words = str(run.error)
    read_as_dict = "not subscriptable" in words or "has no attribute 'get'" in words
    expect(
        not (read_as_dict and "ChatCompletion" in words),
        f"{run.crash} The SDK gives objects, and here one is read as a dict. Use dots to reach "
        "the message, then `.to_dict()`.",
    )
    expect(
        "'dict' object has no attribute" not in words,
        f"{run.crash} This one is a dict already, so read it with `[...]` or `.get(...)`.",
    )


@exercise("sdk_loop")
async def sdk_loop(attempt):
    answer, aside = f"It is {attempt.word()}.", "Let me look."
    calls = [look_up_call(attempt) for _ in range(3)]
    replies = [calling(*calls[:2]), calling(calls[2], text=aside), saying(answer)]
    run, messages, keys = await play(attempt, "sdk_loop", replies)
    expect_sdk_objects_converted(run)
    expect_stop_at_answer(run, aside, "tool calls")
    run.expect_clean()
    expect(
        all(sent.headers.get("accept") == "application/json" for sent in run.sent),
        "These requests did not come from the SDK. Send them with "
        "`client.chat.completions.create`.",
    )
    expect(
        all(request.get("tools") for request in run.requests),
        "A request offered no tools, so a real model could not ask for one. Pass `tools=schemas`.",
    )
    expect(
        len(run.sent) == 3,
        f"The model asked for a tool, and your loop returned {shown(run.value)}. "
        "Run each call, and go round again.",
    )
    sent = run.requests[-1]["messages"]
    wanted = ["user", "assistant", "tool", "tool", "assistant", "tool"]
    expect(
        [message["role"] for message in sent] == wanted,
        f"After two replies with three calls in all, you sent {roles(sent)}. "
        "Append each reply once, and then one result for each of its calls.",
    )
    expect(len(keys) == 3, f"The model made 3 calls, and the tool ran {len(keys)} times.")
    results = [message["content"] for message in sent if message["role"] == "tool"]
    expect(
        all(key.upper() in str(results) for key in keys),
        f"The results that you sent were {shown(results)}. Append what `run_tool` returns.",
    )
    expect(
        run.value == answer,
        f"The model answered {shown(answer)}, but you returned {shown(run.value)}. "
        "Return the reply's text.",
    )
    expect(
        all(isinstance(message, dict) for message in messages),
        "`messages` holds the SDK's objects. The SDK accepts those, but your other code cannot "
        "read or save them. Append each reply's `.to_dict()`.",
    )
    expect(
        messages[-1].get("content") == answer,
        "`messages` does not end with the answer. Keep it there too, for the next question.",
    )

    stuck = [calling(look_up_call(attempt)) for _ in range(6)]
    await expect_turn_limit(attempt, "sdk_loop", stuck, max_turns=2)
    return "The SDK sends the requests, and the loop is still yours."


@exercise("capped")
async def capped(attempt):
    agent = attempt.call("shop_agent", attempt.get("client"), [look_up_tool([])])
    question, answer = attempt.word(), f"It is {attempt.word()}."

    async def play_capped(tool_turns, max_turns):
        model = [*(calling(look_up_call(attempt)) for _ in range(tool_turns)), saying(answer)]
        return await attempt.run("capped", agent, question, max_turns, model=model, tolerant=True)

    run = await play_capped(tool_turns=1, max_turns=2)
    expect_started(run.sent or run.error, "`capped` does not run the agent yet.")
    run.expect_clean()
    expect(question in str(run.requests[0]), "The model was not sent the `question`.")
    expect(
        len(run.sent) == 2,
        f"Two turns were allowed and needed, and the model was called {len(run.sent)} time(s).",
    )
    expect(
        run.value == answer,
        f"The model answered {shown(answer)}, but you returned {shown(run.value)}. "
        "Return the result's `output`.",
    )

    run = await play_capped(tool_turns=4, max_turns=3)
    expect(
        len(run.sent) == 3,
        f"With `max_turns=3`, the model was called {len(run.sent)} times. "
        "Give `max_turns` to `UsageLimits`, as its `request_limit`.",
    )
    expect(
        type(run.error).__name__ != "UsageLimitExceeded",
        "The turns ran out, and `UsageLimitExceeded` went uncaught. Catch it, and say so.",
    )
    expect_says_turns_ran_out(run)

    bad_key = Response.of(401, {"error": {"message": "The API key is not valid."}})
    run = await attempt.run("capped", agent, question, 3, model=[bad_key], tolerant=True)
    expect(
        run.error,
        f"The provider refused the key, and you returned {shown(run.value)}, which hides that. "
        "Catch only `UsageLimitExceeded`.",
    )
    return "That is your `max_turns`, under the framework's name for it."
