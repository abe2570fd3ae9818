from copy import deepcopy

from looplab.exercises import calling, exercise, expect, expect_started, saying, shown, tool_call
from looplab.exercises.expectations import roles


def exchange(attempt, tools):
    messages = [{"role": "user", "content": f"Tell me all about {attempt.word()}, please."}]
    calls = [tool_call("find", {"key": attempt.word()}) for _ in range(tools)]
    if calls:
        messages.append(calling(*calls))
    for call in calls:
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": attempt.word()})
    return [*messages, saying(attempt.word())]


def positions(messages, whole):
    return shown([whole.index(message) for message in messages])


@exercise("trim")
def trim(attempt):
    system = {"role": "system", "content": attempt.word()}
    exchanges = [exchange(attempt, tools) for tools in (0, 1, 0, 3)]
    whole = sum(exchanges, [system])
    for keep in (2, 1, 3, 4, 9):
        messages = deepcopy(whole)
        trimmed = attempt.call("trim", messages, keep)
        expect(messages == whole, "You changed the list that you were given. Return a new one.")
        expect(isinstance(trimmed, list), f"`trim` should return a list, not {shown(trimmed)}.")
        expect_started(keep >= 4 or trimmed != whole, "`trim` does not drop anything yet.")
        expect(
            all(isinstance(message, dict) for message in trimmed),
            f"You returned {roles(trimmed)}, and every item should be one message."
            + (" To join two lists, use `+`." if list in map(type, trimmed) else ""),
        )
        expect(system in trimmed, "The system message is gone, and the instructions with it.")
        expect(
            trimmed[0] == system,
            f"You returned {roles(trimmed)}. The system message is there, but it has to be first.",
        )
        expect(trimmed.count(system) == 1, f"With `keep={keep}`, the system message is in twice.")
        expect(
            len(trimmed) < 2 or trimmed[1].get("role") != "tool",
            "Your list starts with a tool result whose call is gone, so it would be refused. "
            "Cut just before a user message.",
        )
        right = sum(exchanges[-keep:], [system])
        expect(
            all(message in whole for message in trimmed),
            "You returned a message that is not in the list you were given. Keep them unchanged.",
        )
        expect(
            trimmed == right,
            f"With `keep={keep}` you kept the messages at positions {positions(trimmed, whole)}. "
            f"The user messages are at {positions([one[0] for one in exchanges], whole)}, so you "
            f"should keep {positions(right, whole)}.",
        )
        expect(trimmed is not messages, "Nothing was dropped, but return a copy: `list(messages)`.")
    alone = attempt.call("trim", [system], 2)
    expect(alone == [system], f"For a lone system message you returned {shown(alone)}. Keep it.")
    return "Your cuts never part a call from its result."


@exercise("clip")
def clip(attempt):
    for limit in (20, 25):
        whole = exchange(attempt, tools=2)
        whole[2]["content"], whole[3]["content"] = attempt.word() * 4, "x" * limit
        messages = deepcopy(whole)
        clipped = attempt.call("clip", messages, limit)
        expect(messages == whole, "You changed the original messages. Copy one before you cut it.")
        expect_started(clipped != whole, "`clip` does not shorten anything yet.")
        expect(isinstance(clipped, list), f"`clip` should return a list, not {shown(clipped)}.")
        expect(
            len(clipped) == len(whole),
            f"`clip` was given {len(whole)} messages, and returned {len(clipped)}. "
            "Keep each, once.",
        )
        right = {**whole[2], "content": whole[2]["content"][:limit] + " [cut]"}
        expect(
            clipped[2] == right,
            f"With `limit={limit}` the long result became {shown(clipped[2])}, not {shown(right)}.",
        )
        expect(
            clipped == [*whole[:2], right, *whole[3:]],
            "Another message changed too. Only long tool results should: leave other roles alone, "
            "and results of `limit` characters or fewer.",
        )
