"""Repairing code: gather files and test output, try a small edit, keep it if the tests agree."""

import re
from dataclasses import replace

from ...language.lexicon import GRAMMAR
from ...language.text import join_naturally, shorten, terms
from ...language.tokens import tokenise
from ...types import Call, Decision, Prompt
from .edits import Edit, rank_edits
from .progress import Progress, replay
from .source import is_test_file
from .toolkit import Toolkit, find_toolkit

_ASKS_FOR_REPAIR = re.compile(
    r"\b(?:fix|repair|debug|mend|correct)\b|\b(?:make|get|until)\b.{0,60}\b(?:pass|green)", re.I
)
# All that a request for a repair may say, besides grammar and the names of files and functions.
_ABOUT_REPAIRS = frozenset(
    terms(
        "fix repair debug mend correct make get until so pass green code test bug function program "
        "script fail broken project file module all then run find please again error problem thanks"
    )
)
_ABOUT_CODE = re.compile(
    r"(?:(?:please|can you|could you) )*(?:fix|repair|debug|make|get)\b"
    r".{0,60}\b(?:code|tests?|bugs?|function|program|script|\w+\.py)\b",
    re.I,
)
_WITHOUT_TOOLS = Decision(
    "I can't do that from here. I have no tools to read your files, edit them or run the tests.",
    (),
    "Asked to repair code, with no tool that could reach it.",
    "unknown: no tool reaches the code",
)
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]+\.py\b")
_MAX_FILES = 8
_MAX_MISSES = 7  # With gathering and a last undo, that is under 20 turns.
_MAX_LONG_SHOTS = 2


def repair(prompt: Prompt) -> Decision | None:
    asked = [index for index, message in enumerate(prompt.messages) if message.role == "user"]
    if not asked or prompt.forced_tool:
        return None
    request = prompt.messages[asked[-1]].text
    if not _ASKS_FOR_REPAIR.search(request) or not _is_accounted_for(request):
        return None
    if not prompt.tools or prompt.tool_choice == "none":
        return _WITHOUT_TOOLS if _ABOUT_CODE.match(request) and not prompt.json_mode else None
    kit = find_toolkit(prompt.tools)
    if kit is None:
        return None
    decision = _next_step(kit, replay(kit, prompt.messages[asked[-1] :]), request)
    if prompt.tool_choice == "required" and not decision.calls:
        return None
    return decision if prompt.parallel else replace(decision, calls=decision.calls[:1])


def _is_accounted_for(request: str) -> bool:
    """It never edits a test, so it can be told not to."""
    request = re.sub(
        r"(?:do not|don't|never|without) (?:chang|edit|touch)\w* the tests", "", request, flags=re.I
    )
    said = [t for t in tokenise(request[:2000]) if t.kind not in ("path", "code", "mark")]
    asks = request.lower().startswith(("did ", "how ", "what ", "who ", "should ", "i fixed"))
    return not asks and all(t.word in GRAMMAR or t.term in _ABOUT_REPAIRS for t in said)


def _next_step(kit: Toolkit, progress: Progress, request: str) -> Decision:
    if progress.obstacle:
        return _give_up(kit, progress, f"I had to stop, because {progress.obstacle}")
    if progress.untested:
        return Decision(None, (kit.run_tests(),), "Verify: only the tests can confirm the edit.")
    if progress.failures == 0:
        return _report_success(progress)
    if kit.can_test and progress.failures is None:
        return Decision(None, (kit.run_tests(),), "Gather: run the tests to see what fails.")
    if kit.can_list and progress.listing is None:
        return Decision(None, (kit.list_files(),), "Gather: see which files there are.")
    if unread := _unread(progress, request):
        calls = tuple(map(kit.read, unread))
        return Decision(None, calls, f"Gather: read {join_naturally(unread)} before any edit.")
    if all(map(is_test_file, progress.kept)):
        return _give_up(kit, progress, "I found no Python code to repair. Which file is it in?")
    edits = [
        edit
        for edit in rank_edits(tuple(progress.kept.items()), progress.output)
        if (edit.path, edit.source) not in progress.tried
    ]
    if not (kit.can_test and kit.can_change):
        return _suggest(kit, edits)
    if edits and progress.misses < (_MAX_LONG_SHOTS if edits[0].long_shot else _MAX_MISSES):
        return _try(kit, progress, edits[0])
    return _give_up(
        kit,
        progress,
        f"I could not make all the tests pass. They still say: {_complaint(progress.output)} "
        "I'm the practice model, a simulator that can only try changing one token at a time. "
        "A real model could do more.",
    )


def _unread(progress: Progress, request: str) -> list[str]:
    """The listed files, those that the request or the tests name first."""
    named = _FILE_NAME.findall(f"{request}\n{progress.output}")
    imported = re.findall(r"^(?:from|import) (\w+)", "\n".join(progress.kept.values()), re.M)
    hinted = [path.rpartition("/")[2] for path in named] + [f"{name}.py" for name in imported]
    modules = [name.removeprefix("test_") for name in hinted]
    hinted += modules + [f"test_{name}" for name in modules]
    paths = list(dict.fromkeys(_FILE_NAME.findall(progress.listing or "") or named + hinted))
    relevant = [path for path in paths if path.rpartition("/")[2] in hinted]
    unread = [path for path in relevant or paths if path not in progress.opened]
    return unread[: max(0, _MAX_FILES - len(progress.opened))]


def _try(kit: Toolkit, progress: Progress, edit: Edit) -> Decision:
    if any(path != edit.path for path in progress.altered()):
        return _undo(kit, progress)
    undoing = "That did not help, so I'm undoing it. " if progress.altered() else ""
    call = kit.change(edit.path, progress.files[edit.path], edit.source)
    why = "a guess" if edit.long_shot or not edit.gain else "it looks right on reading the tests"
    return Decision(
        f"{undoing}I'll try `{edit.new}` in place of `{edit.old}` on line {edit.line} of "
        f"{edit.path}.",
        (call,),
        f"Act: the likeliest untried one-token change in {edit.where} ({why}).",
    )


def _undo(kit: Toolkit, progress: Progress) -> Decision:
    path = progress.altered()[0]
    call: Call = kit.change(path, progress.files[path], progress.kept[path])
    return Decision("I'm undoing that edit.", (call,), "The tests did not confirm the last edit.")


def _give_up(kit: Toolkit, progress: Progress, text: str) -> Decision:
    if progress.altered() and not progress.cannot_change:
        return _undo(kit, progress)
    if progress.fixes:
        text += f" I kept what the tests confirmed: {join_naturally(progress.fixes)}."
    if progress.altered():
        text += f" An unconfirmed edit of mine is still in {join_naturally(progress.altered())}."
    elif progress.tried:
        text += " I undid every edit that the tests did not confirm."
    elif not progress.fixes:
        text += " I changed nothing."
    return Decision(text, (), "It cannot finish the repair, and says so instead of claiming it.")


def _report_success(progress: Progress) -> Decision:
    if not progress.fixes:
        return Decision("The tests already pass, so I changed nothing.", (), "No test fails.")
    text = f"The tests pass now. I changed {join_naturally(progress.fixes)}."
    return Decision(text, (), "The last test run passed, so the work is done.")


def _suggest(kit: Toolkit, edits: list[Edit]) -> Decision:
    lacking = "run the tests" if kit.can_change else "change a file"
    text = f"I have no tool to {lacking}, so I changed nothing."
    if edits and edits[0].gain > 0:
        best = edits[0]
        text += (
            f" My untested guess is `{best.new}` in place of `{best.old}` on line {best.line} of "
            f"{best.path}."
        )
    return Decision(text, (), f"A repair needs a tool to {lacking}, and none was offered.")


def _complaint(output: str) -> str:
    lines = [line for line in output.splitlines() if re.search("fail|error", line, re.I)]
    return f'"{shorten((lines or [output])[0], 160)}".'
