from looplab.exercises import exercise, expect, expect_started, shown, tool_call
from looplab.exercises.expectations import expect_tool_message


@exercise("safe_run_tool")
async def safe_run_tool(attempt):
    found, reason = attempt.word(), attempt.word()

    def find(key):
        return {key: found}

    async def find_later(key):
        return {key: found}

    def fail(key):
        raise ConnectionError(reason)

    async def fail_later(key):
        raise ConnectionError(reason)

    def stumble(key):
        raise KeyError(reason)

    async def content_for(name, arguments, trouble, report=expect):
        call = tool_call(name, arguments)
        tools = [find, find_later, fail, fail_later, stumble]
        run = await attempt.run("run_tool", call, tools, tolerant=True)
        report(not run.error, f"{trouble}. {run.crash}")
        return expect_tool_message(run.value, call, trouble)

    for name, kind in [("find", "a plain"), ("find_later", "an async")]:
        trouble = f"The model made a good call to {kind} tool"
        content = await content_for(name, {"key": "a"}, trouble)
        expect(found in content, f"{trouble}, but would read {shown(content)}, not its result.")

    unknown = await content_for("lookup", {}, "The model asked for an unknown tool", expect_started)
    errors = [
        unknown,
        await content_for("find", '{"key": "a', "The arguments were not valid JSON"),
        await content_for("find", {"colour": "red"}, "The arguments did not fit the function"),
    ]
    for name, trouble in [("fail", "The tool raised"), ("fail_later", "An async tool raised")]:
        errors.append(await content_for(name, {"key": "a"}, trouble))
        expect(
            reason in errors[-1],
            f"{trouble} {shown(reason)}, but the model would only read {shown(errors[-1])}. "
            "Pass on the exception's own message.",
        )
    for content in errors:
        expect(
            "error" in content.lower(),
            f"After a failed call the model would read {shown(content)}. Start that with `Error:`, "
            "so that it cannot be taken for a result.",
        )
    expect(
        "find_later" in unknown and "fail_later" in unknown,
        f"For an unknown tool the model would read {shown(unknown)}. List the tools that do exist.",
    )
    stumbled = await content_for("stumble", {"key": "a"}, "The tool raised a `KeyError`")
    expect(
        reason in stumbled,
        f"A tool that exists raised a `KeyError` of its own, and the model would read "
        f"{shown(stumbled)}. To spot an unknown tool, test `if name not in functions`.",
    )
    return "No tool call can crash your agent now."


@exercise("wait_time")
def wait_time(attempt):
    for failures, longest in [(1, 1), (2, 2), (4, 8), (6, 30), (12, 30)]:
        waits = [attempt.call("wait_time", failures) for _ in range(20)]
        expect_started(any(waits), "`wait_time` does not return a wait yet.")
        for wait in waits:
            expect(isinstance(wait, int | float), f"You returned {shown(wait)}, not a number.")
        outside = [wait for wait in waits if not longest / 2 <= wait <= longest]
        expect(
            not outside,
            f"After {failures} failure(s) you gave {max(outside, default=0):g}. The wait should be "
            f"between {longest / 2:g} and {longest} seconds.",
        )
        expect(
            len(set(waits)) > 1,
            f"After {failures} failure(s), every agent would wait {waits[0]:g} seconds. "
            "Add some chance, as the last step.",
        )
