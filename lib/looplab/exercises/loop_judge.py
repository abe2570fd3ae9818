"""Judges an agent loop. More than one lesson has the learner write one."""

from collections.abc import Callable
from typing import Any

from looplab.exercises.attempt import Attempt, Run
from looplab.exercises.expectations import roles
from looplab.exercises.scripted import Script, calling, saying, tool_call
from looplab.exercises.verdicts import Mistake, expect, expect_started, shown
from looplab.http.json_values import Json, dicts_in

_LOOK_UP = {
    "type": "function",
    "function": {
        "name": "look_up",
        "description": "Look up a key.",
        "parameters": {"type": "object", "properties": {"key": {"type": "string"}}},
    },
}
_PRINTED = " It printed the answer, but only `return` hands a value to the caller."


async def judge_loop(attempt: Attempt, name: str) -> None:
    """For `async def name(messages, tools, functions, max_turns)`."""
    await _answers_at_once(attempt, name)
    await _uses_tools(_Scene(attempt, name), calls_in_turns=[1])
    await _uses_tools(_Scene(attempt, name), calls_in_turns=[3])
    await _uses_tools(_Scene(attempt, name), calls_in_turns=[1, 2, 1])
    await _uses_tools(_Scene(attempt, name), calls_in_turns=[1], aside="Let me check.")
    for max_turns in (3, 5):
        await _gives_up(_Scene(attempt, name), max_turns)


class _Scene:
    def __init__(self, attempt: Attempt, name: str) -> None:
        self.attempt, self.name = attempt, name
        self.question = {"role": "user", "content": f"Tell me about {attempt.word()}."}
        self.messages: list[Any] = [dict(self.question)]
        self.answer = f"It is {attempt.word()}."
        self.executed: list[str] = []
        self.results: dict[str, str] = {}

    def new_call(self) -> Json:
        key = self.attempt.word()
        call = tool_call("look_up", {"key": key})
        self.results[key] = self.results[call["id"]] = self.attempt.word()
        return call

    def look_up(self, key: str) -> str:
        self.executed.append(key)
        return self.results[key]

    async def play(self, model: Script, **options: Any) -> Run:
        functions: dict[str, Callable[..., str]] = {"look_up": self.look_up}
        return await self.attempt.run(
            self.name, self.messages, [_LOOK_UP], functions, model=model, tolerant=True, **options
        )

    def expect_answer(self, run: Run) -> None:
        expect(
            not run.overran,
            "The model gave its answer, but your loop called it again. "
            "Return as soon as a reply has no tool calls.",
        )
        run.expect_clean()
        whole_message = isinstance(run.value, dict) and run.value.get("content") == self.answer
        expect(
            not isinstance(run.value, dict),
            f"Your loop returned a dict, {shown(run.value)}. "
            + ("You returned the whole message. " if whole_message else "")
            + "Return the text: `text_of(reply)`.",
        )
        expect(
            run.value == self.answer,
            f"The model answered {shown(self.answer)}, but your loop returned {shown(run.value)}."
            + (_PRINTED if self.answer in run.printed else ""),
        )


async def _answers_at_once(attempt: Attempt, name: str) -> None:
    # Providers differ: some leave the key out, and some send an empty list.
    played = []
    for extra in ({}, {"tool_calls": list[Json]()}):
        scene = _Scene(attempt, name)
        reply = saying(scene.answer) | extra
        run = await scene.play([reply])
        _expect_first_request(scene, run)
        played.append((scene, reply, run))
    if all(len(run.sent) > 1 or _missed_the_key(run) for _, _, run in played):
        scene, _, run = played[0]
        await _never_stops_for_an_answer(scene, run)
    for scene, reply, run in played:
        attempt.last_run = run
        expect(
            not _missed_the_key(run),
            f'{run.crash} A plain answer may have no `"tool_calls"` key. Use '
            '`reply.get("tool_calls")` to test for it before you read it.',
        )
        expect(
            "tool_calls" not in reply or len(run.sent) == 1,
            'Some providers send `"tool_calls": []` with an answer, and your loop went round '
            'again. Test `if not reply.get("tool_calls")`, which also covers an empty list.',
        )
        scene.expect_answer(run)
        expect(
            scene.answer not in scene.messages,
            "You appended the reply's text. The list needs the whole message, with its role.",
        )
        expect(
            scene.messages != [scene.question],
            f"After one answer, `messages` holds {roles(scene.messages)}. The answer is not at the "
            "end of `messages`, so a follow-up would not see it. Append every reply.",
        )
        expect(
            scene.messages in ([scene.question, reply], [scene.question, saying(scene.answer)]),
            f"After one answer, `messages` holds {roles(scene.messages)}. It should hold the "
            "question and then the model's reply, once and unchanged, ready for a follow-up.",
        )


def _missed_the_key(run: Run) -> bool:
    return isinstance(run.error, KeyError) and run.error.args == ("tool_calls",)


def _expect_first_request(scene: _Scene, run: Run) -> None:
    expect_started(run.sent or run.error, f"`{scene.name}` does not call the model yet.")
    if not run.sent or (run.refusal and len(run.sent) == 1):
        run.expect_clean()
    sent = run.requests[0].get("messages")
    expect(
        sent == [scene.question],
        f"Your first request held {shown(sent)}, not the `messages` that your loop was given.",
    )
    expect(
        run.requests[0].get("tools") == [_LOOK_UP],
        "Your request did not offer the `tools` that your loop was given, so the model "
        "could never ask for them. Pass `tools=tools` to `chat`.",
    )


async def _never_stops_for_an_answer(scene: _Scene, run: Run) -> None:
    """What the loop does with a tool call tells an inverted test from a missing `return`."""
    other = _Scene(scene.attempt, scene.name)
    probe = await other.play([calling(other.new_call())])
    scene.attempt.last_run = run
    seen = "The model answered with no tool calls, and your loop carried on without returning."
    if len(probe.sent) == 1 and not (probe.error or other.executed):
        raise Mistake(
            f"{seen} Yet it did return when a reply had tool calls, so its test is the wrong "
            "way round."
        )
    if scene.answer in run.printed:
        raise Mistake(seen + _PRINTED)
    raise Mistake(f"{seen} Before you run any calls, `return` the text of a reply that has none.")


async def _uses_tools(scene: _Scene, calls_in_turns: list[int], aside: str | None = None) -> None:
    replies = [calling(*(scene.new_call() for _ in range(n)), text=aside) for n in calls_in_turns]
    run = await scene.play([*replies, saying(scene.answer)])
    expect(
        aside is None or run.value != aside,
        f"The model said {shown(aside)} and asked for a tool in the same reply, and your loop "
        "took that for the answer. Decide by the tool calls, not by the text.",
    )
    for turn, reply in enumerate(replies, start=1):
        if turn == len(run.sent):
            expect(
                not isinstance(run.error, KeyError) or run.error.args != ("look_up",),
                "The check gave your loop a tool of its own, `look_up`, and your loop did not find "
                "it. Use the `functions` that it is given, not the shop's `FUNCTIONS`.",
            )
            run.expect_clean()
            expect(
                scene.executed,
                "The model asked for a tool, but your loop returned without running it.",
            )
        expect(
            turn < len(run.sent),
            f"In turn {turn} the model asked for a tool. It needs the result, but your loop never "
            "called it again. Keep going round until a reply has no tool calls.",
        )
        _expect_observed(scene, reply, run.requests[turn])
    scene.expect_answer(run)
    expect(
        len(scene.executed) == sum(calls_in_turns),
        "Your loop ran a tool more than once for one call. A refund would be paid twice.",
    )


def _expect_observed(scene: _Scene, reply: Json, request: Json) -> None:
    sent = dicts_in(request.get("messages"))
    results = {m.get("tool_call_id"): m.get("content") for m in sent if m.get("role") == "tool"}
    ids = [call["id"] for call in reply["tool_calls"]]
    answered = [call_id for call_id in ids if call_id in results]
    expect(scene.executed, "The model asked for a tool, but your loop never ran it.")
    expect(
        not any(isinstance(item, list) for item in request.get("messages") or []),
        f"Your next request held {roles(request.get('messages') or [])}. Each item must be one "
        "message, not a list of them. Append them one by one, or use `messages.extend(...)`.",
    )
    expect(
        answered or not any(scene.results[call_id] in str(request) for call_id in ids),
        "The tool's result is in your next request, but not as a `tool` message with the call's "
        "id. Append what `run_tool` returns, as it is.",
    )
    expect(
        answered,
        "The tool ran, but its result is not in your next request, so the call is unanswered. "
        "You never appended its result to the list that you send. Append what `run_tool` returns.",
    )
    expect(
        answered == ids,
        f"The model asked for {len(ids)} tools in one reply, and got {len(answered)} back. "
        "Run every call, and append each result, before you call the model again.",
    )
    copies = [m for m in sent if m.get("tool_calls") == reply["tool_calls"]]
    expect(
        copies,
        "You sent the tool's result without the model's reply that asked for it. "
        "Append the reply itself, before its results.",
    )
    expect(len(copies) == 1, "You appended the model's reply more than once. Once is enough.")
    expect(
        not any(isinstance(result, dict) for result in results.values()),
        "`run_tool` returns a whole `tool` message. Append it as it is, not inside another.",
    )
    expect(
        all(scene.results[call_id] in str(results[call_id]) for call_id in ids),
        "A `tool` message does not hold what the tool returned for that call.",
    )
    expect(scene.question in sent, "The user's question is gone from the list. Only ever append.")
    expect(
        request.get("tools") == [_LOOK_UP],
        "Your later requests offer no tools, so the model could not take a second step. "
        "Send `tools` every turn.",
    )


async def _gives_up(scene: _Scene, max_turns: int) -> None:
    # A short script ends a runaway loop long before the deadline, even on a slow machine.
    script = [calling(scene.new_call()) for _ in range(10)]
    run = await scene.play(script, max_turns=max_turns)
    expect(
        len(run.sent) == max_turns,
        f"This model never stops asking for tools. With `max_turns={max_turns}`, your loop "
        + ("did not stop either." if run.overran else f"called it {len(run.sent)} times."),
    )
    run.expect_clean()
    expect(
        isinstance(run.value, str) and run.value,
        f"When the turns ran out, your loop returned {shown(run.value)}. "
        "Return a sentence that says so, or the user is left with nothing.",
    )
