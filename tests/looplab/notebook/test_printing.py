import asyncio
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

from looplab.notebook.printing import Printer


def printed(writes):
    messages = []

    async def write_all():
        printer = Printer()
        printer.start_cell()
        for stream, text in writes:
            getattr(sys, stream).write(text)
        printer.flush()

    def recorder(name):
        return SimpleNamespace(write=lambda text: messages.append((name, text)))

    with redirect_stdout(recorder("stdout")), redirect_stderr(recorder("stderr")):
        asyncio.run(write_all())
    return messages


def test_many_writes_become_few_messages_in_the_same_order():
    lines = [("stdout", f"{n}\n") for n in range(5000)]
    messages = printed([*lines, ("stderr", "oh"), ("stdout", "end")])
    assert messages[:3] == lines[:3]
    assert "".join(text for _, text in messages[:-2]) == "".join(text for _, text in lines)
    assert messages[-2:] == [("stderr", "oh"), ("stdout", "end")]
    assert len(messages) < 1000


def test_a_flood_is_cut_off_and_says_so():
    *shown, (stream, last) = printed([("stdout", "x" * 999)] * 1000)
    assert sum(len(text) for _, text in shown) == 200_000
    assert stream == "stderr" and "The rest is not shown" in last
