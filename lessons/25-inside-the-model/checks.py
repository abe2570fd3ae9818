import json
import math

from looplab.exercises import exercise, expect, expect_started, shown


def expect_dict(name, value):
    expect_started(value is not None, f"`{name}` does not return anything yet.")
    expect(
        isinstance(value, dict) and all(type(each) in (int, float) for each in value.values()),
        f"`{name}` returned {shown(value)}. It should be a dict from token to chance.",
    )


def call_on_a_copy(attempt, name, chances, *arguments):
    given = dict(chances)
    result = attempt.call(name, given, *arguments)
    expect(given == chances, f"`{name}` changed the dict that it was given. Make a new one.")
    expect_dict(name, result)
    return result


def rounded(chances):
    return shown({token: round(chance, 3) for token, chance in chances.items()})


def close(ours, theirs):
    return all(math.isclose(ours[token], theirs[token], abs_tol=0.001) for token in ours)


def reshaped(chances, power):
    total = sum(chance**power for chance in chances.values())
    return {token: chance**power / total for token, chance in chances.items()}


@exercise("with_temperature")
def with_temperature(attempt):
    for temperature in [0.5, 4, 1]:
        spread = attempt.number() % 10 / 100
        chances = {attempt.word(): 0.6 + spread, attempt.word(): 0.2, attempt.word(): 0.05}
        result = call_on_a_copy(attempt, "with_temperature", chances, temperature)
        seen = f"For {rounded(chances)} at temperature {temperature} you gave {rounded(result)}."
        expect(result.keys() == chances.keys(), f"{seen} Keep every token.")
        total = sum(result.values())
        expect(
            math.isclose(total, 1, abs_tol=0.003),
            f"{seen} Those add up to {total:.3g}, not 1. Raise the chances to the power first, "
            "then divide each result by the sum of the results.",
        )
        wanted = reshaped(chances, 1 / temperature)
        expect(
            close(result, wanted) or not close(result, reshaped(chances, temperature)),
            f"{seen} That is the power `temperature`. Use the power `(1 / temperature)`.",
        )
        expect(
            close(result, wanted),
            f"{seen} It should be {rounded(wanted)}. Step 1 is `chance ** (1 / temperature)`.",
        )
    return "Low temperatures sharpen the chances, and high ones flatten them."


@exercise("allowed")
def allowed(attempt):
    one, two = f"a{attempt.number()}", f"b{attempt.number()}"
    replies = [f"go {one}", f"go {two}"]
    for written, good, bad in [
        ("go ", [one[:2], two], ["go", one[1:], f"{two}!"]),
        ("", ["g", "go "], [one, "o"]),
        ("go a", [one[1:]], [two[1:] + "!", "b"]),
    ]:
        chances = {token: attempt.number() / 100_000 for token in [*bad, *good]}
        result = call_on_a_copy(attempt, "allowed", chances, written, list(replies))
        case = f"The replies are {shown(replies)}, and {shown(written)} is written."
        for token in result:
            expect(
                token in good,
                f"{case} You kept {shown(token)}, but no reply starts with "
                f"{shown(f'{written}{token}')}.",
            )
        for token in good:
            expect(
                token in result,
                f"{case} You left out {shown(token)}, but one of the replies starts with "
                f"{shown(written + token)}.",
            )
            expect(
                result[token] == chances[token],
                f"The chance of {shown(token)} was {chances[token]}, and you returned "
                f"{result[token]}. Leave the chances unchanged.",
            )
    return "Whichever of those tokens is picked, the reply can still end well."


@exercise("calls_in")
def calls_in(attempt):
    one, two = ({"name": attempt.word(), "arguments": {"n": attempt.number()}} for _ in range(2))
    first, second = (f"<tool_call>\n{json.dumps(call)}\n</tool_call>" for call in (one, two))
    for what, text, wanted in [
        ("one call", first, [one]),
        ("words and two calls", f"Let me see.\n{first}\n{second}", [one, two]),
        ("JSON but no tags", json.dumps(one), []),
        ("a broken call, then a good one", f'<tool_call>\n{{"na\n</tool_call>{second}', [two]),
        ("a call with no closing tag", first + second.removesuffix("</tool_call>"), [one]),
    ]:
        calls = attempt.call("calls_in", text)
        expect_started(calls is not None, "`calls_in` does not return anything yet.")
        expect(
            calls == wanted,
            f"The text had {what}. That should give {shown(wanted)}, not {shown(calls)}.",
        )
    return "That is how a server finds the tool calls in a model's text."
