"""Notes on what the practice model declined or did not follow, from its reply's headers."""

from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from looplab.hosts.notes import Note
from practice_model.api.reply import DECLINED_HEADER, SUGGESTION_HEADER, UNFOLLOWED_HEADER

_REAL_MODEL = 'the real model under "In this tab" in the model settings'
_OTHER_WAYS = (
    f"choose {_REAL_MODEL}, or answer for the model yourself inside `with be_the_model():` "
    "(after `from looplab import be_the_model`)."
)


def notes_on(headers: Mapping[str, str]) -> Iterator[Note]:
    declined, suggestion, unfollowed = (
        unquote(headers.get(name, "")).replace("`", "'")
        for name in (DECLINED_HEADER, SUGGESTION_HEADER, UNFOLLOWED_HEADER)
    )
    kind, _, detail = declined.partition(": ")
    # The kind "unknown" gets no note: the messages lack the answer, and the reply says so.
    if kind == "language":
        text = f"Ask in English, {_OTHER_WAYS}"
        yield Note("The practice model reads only English", text, "info", "open-model")
    elif kind == "words":
        text = "It is a simulator, and acts only when it can account for every word. "
        text += f"With these tools it follows this wording: `{suggestion}` " * bool(suggestion)
        text += f"You can {'also' if suggestion else 'use other words,'} {_OTHER_WAYS}"
        yield Note(f"The practice model could not follow {detail}", text, "info", "open-model")
    if unfollowed:
        lines = unfollowed.splitlines()
        quoted = ", ".join(f'"{line}"' for line in lines[:3]) + " and more" * (len(lines) > 3)
        text = (
            "It is a simulator with a short list of instructions, so these words had no effect on "
            f"its reply. To compare prompts, choose {_REAL_MODEL}."
        )
        yield Note(f"The practice model did not follow {quoted}", text, "info", "open-model")
