"""Says, in the learner's terms, why their code raised."""

import linecache
import re
import traceback
from typing import Any

from looplab.exercises.verdicts import as_code

MISSING_AWAIT = "A call to an `async` function is missing its `await`."
_LONGEST_ERROR = 200
# Patterns for the error's type and message, which Python words differently by version.
_ADVICE = {
    "coroutine": MISSING_AWAIT,
    "^UnboundLocalError|free variable": "Assigning to a name in a function makes a new "
    "variable, which has no value until that line has run. Set it first, or choose another name.",
    "^NameError: name '(re|json|random|math|copy)'": "That is a module, so `import` it first.",
    "^NameError": "Nothing has given that name a value. It may be misspelt, or a line that sets it "
    "may be missing, or a cell above may not have run since the page loaded.",
    "must be a mapping, not str": "`**` needs a dict, and that is text. `json.loads` turns JSON "
    "text into a dict.",
    "in 'await' expression|can't be awaited": "Only a call to an `async` function takes `await`.",
    "'str' object is not callable": "That is a string, such as a function's name, and not the "
    "function itself.",
}


def explain(name: str, error: BaseException, namespace: dict[str, Any]) -> str:
    # Without the path to a check's own function, as in `run_tool.<locals>.wrap`.
    said = re.sub(r"\w+\.<locals>\.|__main__\.", "", f"{type(error).__name__}: {error}")
    # Python names the function that was about to be called, which is not at fault.
    said = re.sub(r"\S+\(\) (?=argument after \*)", "", said)
    advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, said)), "")
    if len(said) > _LONGEST_ERROR:
        said = f"{said[: _LONGEST_ERROR // 2]} … {said[-_LONGEST_ERROR // 2 :]}"
    return f"`{name}` stopped{_place(error, namespace)} with {as_code(said)}. {advice}".strip()


def explain_surprise(error: Exception) -> str:
    """For when the learner's code ran, and what it left behind made the check itself raise."""
    said = as_code(f"{type(error).__name__}: {error}"[:_LONGEST_ERROR])
    return (
        f"Your code did something that the check did not expect, and it could not go on: {said}. "
        "Compare what you send, change and return with what the exercise asks for."
    )


def _place(error: BaseException, namespace: dict[str, Any]) -> str:
    """The learner's own line, even when it was a helper of the lesson that raised."""
    frames = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    if not frames:
        return ""
    cell = frames[0][0].co_filename
    number = [number for code, number in frames if code.co_filename == cell][-1]
    helpers = [code.co_name for code, _ in frames if code.co_filename != cell]
    line = linecache.getline(cell, number).strip()
    where = f" at the line {as_code(line)}" if line else ""
    return f"{where}, inside `{helpers[0]}`," if helpers else where
