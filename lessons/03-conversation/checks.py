from looplab.exercises import exercise, expect, expect_started, saying, shown
from looplab.exercises.expectations import roles


def user(text):
    return {"role": "user", "content": text}


@exercise("say")
async def say(attempt):
    messages = [{"role": "system", "content": f"You work for {attempt.word()}."}]
    for _ in range(3):
        before, text, reply = list(messages), f"Any {attempt.word()}?", saying(attempt.word())
        run = await attempt.run("say", messages, text, model=[reply])
        expect_started(run.sent, "`say` does not call the model yet.")
        sent = run.requests[0]["messages"]
        expect(
            user(text) in sent,
            "Your request has no `user` message with the new text. Append one before `chat`.",
        )
        expect(
            sent == [*before, user(text)],
            f"Your request held {roles(sent)}. It should hold {roles([*before, user(text)])}: "
            "every earlier message, and then the new one.",
        )
        expect(
            messages != before,
            "The caller's list did not change, so the next turn would forget this one. "
            "Add to `messages` itself with `.append(...)`, and not to a copy.",
        )
        expect(
            reply["content"] not in messages,
            "You appended the reply's text. The list needs the whole message, with its role.",
        )
        expect(
            saying(reply) not in messages,
            "You put the reply inside another message. It is one already: append it as it is.",
        )
        expect(
            messages == [*before, user(text), reply],
            f"`say` left the list as {roles(messages)}. It should have grown by the user's "
            "message and then the model's reply, just as it came.",
        )
        expect(
            run.value == reply["content"],
            f"`say` should return the reply's text, but it returned {shown(run.value)}.",
        )
    return "The model still forgets. Your list does not."


@exercise("undo")
def undo(attempt):
    system = {"role": "system", "content": attempt.word()}
    first = [user(attempt.word()), saying(attempt.word())]
    second = [user(attempt.word()), saying(attempt.word())]

    messages = [system, *first, *second]
    returned = attempt.call("undo", messages)
    expect(
        len(messages) < 5 or returned is None,
        f"You returned {shown(returned)}, but removed nothing. Change `messages` itself, with "
        "`del` or `pop`.",
    )
    expect_started(len(messages) < 5, "`undo` does not remove anything yet.")
    expect(
        messages == [system, *first],
        f"From two exchanges you left {shown(messages)}. Only the system message and the first "
        "exchange should stay.",
    )

    messages = [system, *first, second[0]]
    attempt.call("undo", messages)
    expect(
        messages == [system, *first],
        "This time the last question had no reply yet, so only that one message should go. "
        f"You left {roles(messages)}.",
    )

    messages = [system]
    attempt.call("undo", messages)
    expect(messages == [system], "The user had said nothing, but you changed the list.")
