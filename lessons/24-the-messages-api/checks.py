import json

from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.ported_loops import expect_stop_at_answer, expect_turn_limit, play
from looplab.http import Response


def replying(blocks):
    ending = "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn"
    about = {"id": "msg_1", "type": "message", "role": "assistant", "stop_reason": ending}
    return Response.of(200, {**about, "content": blocks})


def text(words):
    return {"type": "text", "text": words}


def tool_use(attempt):
    named = {"id": f"toolu_{attempt.number()}", "name": "look_up"}
    return {"type": "tool_use", **named, "input": {"key": attempt.word()}}


@exercise("messages_loop")
async def messages_loop(attempt):
    parts, aside = ["It is ", f"{attempt.word()}."], "Let me look."
    thought = {"type": "thinking", "thinking": "Two keys.", "signature": attempt.word()}
    first, second, third = (tool_use(attempt) for _ in range(3))
    replies = [[thought, first, second], [text(aside), third], [text(part) for part in parts]]
    run, messages, keys = await play(attempt, "messages_loop", list(map(replying, replies)))
    expect_stop_at_answer(run, aside, "`tool_use` blocks")
    expect(
        len(run.sent) < 2 or run.requests[0] != run.requests[1],
        "Your second request was the same as your first. Add the reply and the results to "
        "`messages` before you go round again.",
    )
    run.expect_clean()
    kinds = [block["type"] for block in replies[len(run.sent) - 1]]
    expect(
        len(run.sent) == 3,
        f"The model's reply held {shown(kinds)}, and your loop returned {shown(run.value)}. "
        "Whenever there is a `tool_use` among the blocks, run it and go round again.",
    )
    sent = run.requests[-1]["messages"][1:]
    echoed = [message["content"] for message in sent if message["role"] == "assistant"]
    expect(
        any(thought in blocks for blocks in echoed),
        "You left out a `thinking` block. The real API may refuse a call that comes back without "
        "it. Keep every block, even those that you do not understand.",
    )
    expect(
        echoed == replies[:2],
        "The blocks that you sent back are not the ones that the model gave. Append each reply "
        'once, with its `reply["content"]` unchanged.',
    )
    expect(len(keys) == 3, f"The model made 3 calls, and the tool ran {len(keys)} times.")
    results = [message["content"] for message in sent if message["role"] == "user"]
    expect(
        len(results) == 2,
        f"Two turns of calls were answered by {len(results)} `user` messages. The API allows "
        "that, but Claude then tends to stop asking for several tools at once. Put all of a "
        "turn's results into one message.",
    )
    expect(
        all(key.upper() in str(results) for key in keys),
        f"The results that you sent were {shown(results)}. Send what `run_block` returns.",
    )
    expect(
        run.value == "".join(parts),
        f"The model answered {shown(''.join(parts))}, in two blocks, but you returned "
        f"{shown(run.value)}. Return `text_of(reply)`.",
    )
    expect(
        messages[-1] == {"role": "assistant", "content": replies[-1]},
        "`messages` does not end with the answer. Keep it there too, for the next question.",
    )

    stuck = [replying([tool_use(attempt)]) for _ in range(10)]
    await expect_turn_limit(attempt, "messages_loop", stuck, max_turns=3)
    return "That is the loop from lesson 5, in its third language."


def events_for(blocks):
    events = [{"type": "message_start", "message": {"content": []}}, {"type": "ping"}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, kind, name, whole = {"text": ""}, "text_delta", "text", block["text"]
        else:
            whole = json.dumps(block["input"]) if block["input"] else ""
            empty, kind, name = {"input": {}}, "input_json_delta", "partial_json"
        place = {"index": index}
        events.append({"type": "content_block_start", **place, "content_block": block | empty})
        for piece in (whole[:4], whole[4:9], whole[9:]):
            delta = {"type": kind, name: piece}
            events.append({"type": "content_block_delta", **place, "delta": delta})
        events.append({"type": "content_block_stop", **place})
    ending = {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}
    return [*events, ending, {"type": "message_stop"}]


@exercise("blocks_from")
def blocks_from(attempt):
    words = text(f"It is {attempt.word()}.")
    for what, wanted in [
        ("A text block in three pieces", [words]),
        ("A call in three pieces", [tool_use(attempt)]),
        ("Some text and two calls", [words, tool_use(attempt), tool_use(attempt)]),
        ("A call with no arguments", [tool_use(attempt) | {"input": {}}]),
    ]:
        blocks = attempt.call("blocks_from", events_for(wanted))
        expect_started(blocks is not None, "`blocks_from` does not return anything yet.")
        expect(
            isinstance(blocks, list) and all(isinstance(block, dict) for block in blocks),
            f"`blocks_from` should return a list of blocks, not {shown(blocks)}.",
        )
        expect(
            len(blocks) == len(wanted),
            f"{what} gave {len(blocks)} block(s), not {len(wanted)}. Each "
            "`content_block_start` begins one.",
        )
        for block, right in zip(blocks, wanted, strict=True):
            expect(
                not isinstance(block.get("input"), str),
                f"{what} gave the `input` {shown(block.get('input'))}, which is still text. "
                "It should be a dict.",
            )
            expect(block == right, f"{what} gave {shown(block)}, not {shown(right)}.")
