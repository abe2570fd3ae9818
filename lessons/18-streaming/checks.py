import copy
import json
from itertools import zip_longest

from looplab.exercises import exercise, expect, expect_started, shown, tool_call


def pieces_of(call, index, size):
    name, arguments = call["function"]["name"], call["function"]["arguments"]
    first = {**call, "index": index, "function": {"name": name, "arguments": ""}}
    parts = [arguments[at : at + size] for at in range(0, len(arguments), size)]
    return [first, *({"index": index, "function": {"arguments": part}} for part in parts)]


def expect_joined(attempt, pieces, wanted, situation, advice=""):
    calls = attempt.call("join_calls", copy.deepcopy(pieces))
    expect_started(calls, "`join_calls` does not return any calls yet.")
    expect(
        isinstance(calls, list) and all(isinstance(call, dict) for call in calls),
        f"Return a list of calls, each one a dict. You returned {shown(calls)}.",
    )
    expect(
        len(calls) == len(wanted),
        f"{situation}, and you returned {len(calls)} call(s). Keep one call for each `index`.",
    )
    for call, right in zip(calls, wanted, strict=True):
        function = call.get("function")
        expect(
            isinstance(function, dict),
            f'The `name` and `arguments` go in a dict under `"function"`. You gave {shown(call)}.',
        )
        expect(
            (call.get("id"), function.get("name")) == (right["id"], right["function"]["name"]),
            f"A call needs the `id` and the `name` from its first piece. You gave {shown(call)}.",
        )
        expect(
            call.get("type") == "function",
            f'You gave {shown(call)}. It needs `"type": "function"`.',
        )
        arguments, whole = function.get("arguments"), right["function"]["arguments"]
        expect(
            isinstance(arguments, str),
            f"You gave {shown(function)}. It needs `arguments` as JSON text, which is how the "
            "call goes back to the API.",
        )
        seen = f"{situation}. Your `arguments` are {shown(arguments)}, not {shown(whole)}."
        own = [piece["function"] for piece in pieces if piece["index"] == wanted.index(right)]
        expect(
            len(own) == 1 or arguments != own[-1]["arguments"],
            f"{seen} That is only the last piece. Add each to the end of the text, with `+=`.",
        )
        expect(arguments != whole * 2, f"{seen} Count its first piece, just once.")
        expect(arguments == whole, f"{seen} {advice}".strip())


@exercise("join_calls")
def join_calls(attempt):
    one, two = (tool_call(attempt.word(), {"key": attempt.word()}) for _ in range(2))
    first, second = pieces_of(one, 0, 4), pieces_of(two, 1, 3)
    mixed = [piece for pair in zip_longest(first, second) for piece in pair if piece]
    bare = json.loads(json.dumps(first).replace(', "arguments": ""', ""))
    expect_joined(attempt, first, [one], "One call came in pieces")
    expect_joined(attempt, first + second, [one, two], "Two calls came, one after the other")
    # The same pieces have just been joined in order, so the order is what differs.
    by_index = "Find each call by its `index`."
    expect_joined(attempt, mixed, [one, two], "The pieces of two calls were mixed", by_index)
    expect_joined(attempt, [{**one, "index": 0}], [one], "A call came whole")
    expect_joined(attempt, bare, [one], "The first piece had no `arguments`")
    return "However a provider slices its calls, you get them back whole."


@exercise("whole_lines")
def whole_lines(attempt):
    a, b, c = attempt.word(), attempt.word(), attempt.word()
    for left_over, packet, lines, rest in [
        ("", f"{a}\n", [a], ""),
        ("", f"{a}\n{b}", [a], b),
        (a, f"{b}\n\n{c}", [a + b, ""], c),
        (a, b, [], a + b),
    ]:
        result = attempt.call("whole_lines", left_over, packet)
        expect_started(result is not None, "`whole_lines` does not return anything yet.")
        expect(
            result in ((lines, rest), [lines, rest]),
            f"With {shown(left_over)} left over and the packet {shown(packet)}, return "
            f"{shown((lines, rest))}. You returned {shown(result)}.",
        )
