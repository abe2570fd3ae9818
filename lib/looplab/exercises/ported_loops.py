"""What checks share when a lesson ports the agent loop to another API or to an SDK."""

from collections.abc import Callable
from typing import Any

from looplab.exercises.attempt import Attempt, Run
from looplab.exercises.scripted import Script
from looplab.exercises.verdicts import expect, expect_started, shown


def look_up_tool(keys: list[str]) -> Callable[[str], str]:
    """A tool that adds each key that it is given to `keys`, and returns it in upper case."""

    def look_up(key: str) -> str:
        """Look up a key."""
        keys.append(key)
        return key.upper()

    return look_up


async def play(
    attempt: Attempt, name: str, model: Script, **options: Any
) -> tuple[Run, list[Any], list[str]]:
    """The run of `name(messages, tools)`, the list as it was left, and the keys looked up."""
    messages, keys = [{"role": "user", "content": attempt.word()}], list[str]()
    tools = [look_up_tool(keys)]
    run = await attempt.run(name, messages, tools, model=model, tolerant=True, **options)
    expect_started(run.sent or run.error, f"`{name}` does not call the model yet.")
    return run, messages, keys


def expect_stop_at_answer(run: Run, aside: str, calls: str) -> None:
    """For three replies, of which the second has the text `aside`. `calls` is the API's term."""
    expect(
        run.value != aside,
        "The model wrote some text and asked for a tool in the same reply, and your loop took the "
        f"text for the answer. Decide by whether there are any {calls}.",
    )
    expect(
        len(run.sent) <= 3,
        "The model gave its answer, but your loop called it again. Return as soon as a reply has "
        f"no {calls}.",
    )


async def expect_turn_limit(attempt: Attempt, name: str, endless: Script, max_turns: int) -> None:
    run, _, _ = await play(attempt, name, endless, max_turns=max_turns)
    expect(
        len(run.sent) == max_turns,
        f"This model never stops. With `max_turns={max_turns}`, your loop called it "
        f"{len(run.sent)} times.",
    )
    expect_says_turns_ran_out(run)


def expect_says_turns_ran_out(run: Run) -> None:
    run.expect_clean()
    expect(
        isinstance(run.value, str) and run.value,
        f"When the turns ran out, you returned {shown(run.value)}. Say so in a sentence.",
    )
