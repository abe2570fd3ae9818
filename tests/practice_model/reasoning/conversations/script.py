"""Reads and plays the model-written conversations in this folder.

A conversation starts with `# toolbox` or `# toolbox: system prompt`. Each of its lines is
`what the user types => the calls expected => words that the answer must hold`. A call is a tool's
name and the values that must be among its arguments; `;` separates calls and words, and `|`
separates alternatives.
"""

from dataclasses import dataclass
from pathlib import Path

from tests.practice_model.reasoning.conversations.own_tools import OWN_TOOLS
from tests.practice_model.reasoning.conversations.terse_toolboxes import TERSE
from tests.practice_model.reasoning.conversations.toolboxes import TOOLBOXES
from tests.practice_model.reasoning.driver import Chat


@dataclass(frozen=True)
class Script:
    toolbox: str
    system: str
    lines: tuple

    @property
    def title(self):
        return self.lines[0].split(" =>")[0]

    def play(self):
        """How it ends (right, declined or wrong), and the turn that decided that.

        Asking for a value counts as declining. A call that was not expected is always wrong.
        """
        chat = Chat((TOOLBOXES | TERSE | OWN_TOOLS)[self.toolbox], self.system)
        for line in self.lines:
            said, calls, wanted = (part.strip() for part in line.split("=>"))
            run = chat.say(said)
            expected = [call.split(" ", 1) for call in _parts(calls)]
            turn = f"{said!r} gave {run.calls} and {run.text!r}"
            if not all(any(_is_call(one, call) for one in expected) for call in run.calls):
                return "wrong", turn
            called = all(any(_is_call(one, call) for call in run.calls) for one in expected)
            declined = run.declined or "Could you tell me" in run.text
            if not called or not all(_holds(run.text, word) for word in _parts(wanted)):
                return "declined" if declined else "wrong", turn
            if declined and line is self.lines[-1] and not (expected or wanted):
                return "declined", turn
        return "right", ""


def _parts(text, separator=";"):
    return [part.strip() for part in text.split(separator) if part.strip()]


def _holds(text, wanted):
    if wanted.startswith("!"):
        return not _holds(text, wanted[1:])
    return any(option in text.lower() for option in _parts(wanted.lower(), "|"))


def _is_call(expected, call):
    name, arguments = call
    pairs = (pair.split("=") for pair in _parts(" ".join(expected[1:]), ","))
    return name == expected[0] and all(
        str(arguments.get(key)).lower() in _parts(value.lower(), "|") for key, value in pairs
    )


def load(batch):
    scripts = []
    for block in Path(__file__).with_name(f"{batch}.txt").read_text().strip().split("\n\n"):
        heading, *lines = block.splitlines()
        toolbox, _, system = heading.removeprefix("# ").partition(": ")
        scripts.append(Script(toolbox, system, tuple(lines)))
    return scripts
