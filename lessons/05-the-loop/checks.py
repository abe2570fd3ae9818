from looplab.exercises import calling, exercise, expect, expect_started, tool_call
from looplab.exercises.loop_judge import judge_loop


@exercise("agent_loop")
async def agent_loop(attempt):
    await judge_loop(attempt, "agent_loop")
    return "Your loop handled plain answers, parallel calls, long chains and a model that is stuck."


@exercise("is_stuck")
def is_stuck(attempt):
    def verdict(*steps, one_id=False):
        messages = [{"role": "user", "content": "Hello"}]
        for name, key in steps:
            call = tool_call(name, {"key": key}) | ({"id": "call_1"} if one_id else {})
            messages += [
                calling(call),
                {"role": "tool", "tool_call_id": call["id"], "content": "?"},
            ]
        return attempt.call("is_stuck", messages)

    same, other = ("find", attempt.word()), ("find", attempt.word())
    stuck = verdict(other, same, same, same)
    expect_started(stuck is not None, "`is_stuck` does not return `True` or `False` yet.")
    missed = "The last three calls were the same, but you said it was not stuck."
    expect(
        stuck or not verdict(other, same, same, same, one_id=True),
        f"{missed} Every call has its own `id`, so leave that out of the comparison.",
    )
    expect(stuck, missed)
    expect(
        not verdict(same, other, same),
        "Calling one tool with different arguments is progress, but you said it was stuck.",
    )
    expect(
        not verdict(same, ("count", same[1]), same),
        "The calls were to different tools, but you said it was stuck.",
    )
    expect(not verdict(same, same), "There were only two calls, but you said it was stuck.")
    expect(not verdict(), "There were no calls at all, but you said it was stuck.")
    expect(
        not verdict(same, same, same, other),
        "The model had moved on to a new call, but you said it was stuck. "
        "Look only at the last three.",
    )
