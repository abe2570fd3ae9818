import json

from looplab.exercises import calling, exercise, expect, expect_started, shown, tool_call
from looplab.exercises.ported_loops import expect_stop_at_answer, expect_turn_limit, play
from looplab.http import Response


def responding(output):
    return Response.of(200, {"object": "response", "status": "completed", "output": output})


def message(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "role": "assistant", "content": content}


def function_call(attempt):
    ids = {"id": f"fc_{attempt.number()}", "call_id": f"call_{attempt.number()}"}
    arguments = json.dumps({"key": attempt.word()})
    return {"type": "function_call", **ids, "name": "look_up", "arguments": arguments}


@exercise("responses_loop")
async def responses_loop(attempt):
    answer, aside = f"It is {attempt.word()}.", "Let me look."
    thought = {"type": "reasoning", "id": f"rs_{attempt.number()}", "summary": []}
    first, second, third = (function_call(attempt) for _ in range(3))
    outputs = [[thought, first, second], [message(aside), third], [message(answer)]]
    model = [responding(output) for output in outputs]
    run, items, keys = await play(attempt, "responses_loop", model)
    expect_stop_at_answer(run, aside, "`function_call` items")
    run.expect_clean()
    kinds = [item["type"] for item in outputs[len(run.sent) - 1]]
    expect(
        len(run.sent) == 3,
        f"The model's output held {shown(kinds)}, and your loop returned {shown(run.value)}. "
        "Whenever there is a `function_call` among the items, run it and go round again.",
    )
    sent = run.requests[-1]["input"]
    expect(
        thought in sent,
        "You left out a `reasoning` item. A real API may refuse a call that comes back without "
        "it. Add every output item, even those that you do not understand.",
    )
    returned = [item for item in sent[1:] if item.get("type") != "function_call_output"]
    expect(
        returned == outputs[0] + outputs[1],
        "The items that you sent back are not the ones that the model gave. "
        "Add each once, unchanged and in order.",
    )
    results = [item["output"] for item in sent if item.get("type") == "function_call_output"]
    expect(len(keys) == 3, f"The model made 3 calls, and the tool ran {len(keys)} times.")
    expect(
        all(key.upper() in str(results) for key in keys),
        f"The results that you sent were {shown(results)}. Append what `run_call` returns.",
    )
    expect(
        run.value == answer,
        f"The model answered {shown(answer)}, but you returned {shown(run.value)}. "
        "Return `output_text(output)`.",
    )
    expect(
        items[-1:] == outputs[-1],
        "`items` does not end with the answer. Keep it there too, for the next question.",
    )

    stuck = [responding([function_call(attempt)]) for _ in range(10)]
    await expect_turn_limit(attempt, "responses_loop", stuck, max_turns=3)
    return "That is the same loop as in lesson 5, in its second language."


def spellings(item):
    """The API also takes a message with its type named, or with its text in a list of parts."""
    if "role" not in item:
        return [item]
    kind = "output_text" if item["role"] == "assistant" else "input_text"
    in_parts = {**item, "content": [{"type": kind, "text": item["content"]}]}
    return [one | named for one in (item, in_parts) for named in ({}, {"type": "message"})]


@exercise("to_items")
def to_items(attempt):
    user = {"role": "user", "content": attempt.word()}
    aside = {"role": "assistant", "content": attempt.word()}
    calls = [tool_call(attempt.word(), {"key": attempt.word()}) for _ in range(2)]
    asked = [{"type": "function_call", "call_id": c["id"], **c["function"]} for c in calls]
    result = {"role": "tool", "tool_call_id": calls[0]["id"], "content": attempt.word()}
    answered = {"type": "function_call_output", "call_id": calls[0]["id"]}
    for what, messages, wanted in [
        ("Two plain messages", [user, aside], [user, aside]),
        ("A reply with two calls and no text", [calling(*calls)], asked),
        (
            "A reply with text and a call",
            [calling(calls[0], text=aside["content"])],
            [aside, asked[0]],
        ),
        ("A tool message", [result], [{**answered, "output": result["content"]}]),
    ]:
        items = attempt.call("to_items", messages)
        expect_started(items is not None, "`to_items` does not return anything yet.")
        expect(isinstance(items, list), f"`to_items` should return a list, not {shown(items)}.")
        expect(
            len(items) == len(wanted),
            f"{what} gave {shown(items)}, but should become {len(wanted)} item(s).",
        )
        for position, (item, right) in enumerate(zip(items, wanted, strict=True)):
            expect(
                item in spellings(right),
                f"{what} gave {shown(item)} at position {position}, not {shown(right)}.",
            )
