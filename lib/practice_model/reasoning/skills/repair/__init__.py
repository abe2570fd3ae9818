"""Repairing code: gather files and test output, try a small edit, keep it if the tests agree."""

import re
from dataclasses import replace

from ...conversation import Conversation
from ...language.lexicon import GRAMMAR, pattern, table
from ...language.text import join_naturally, shorten, terms
from ...language.tokens import tokenise
from ...types import Decision, Prompt
from .edits import Edit, rank_edits
from .progress import Progress, replay
from .source import is_test_file
from .toolkit import Toolkit, find_toolkit

# All that a request for a repair may say, besides grammar and the names of files and functions.
_ABOUT_REPAIRS = frozenset(terms(table("skills", "instructions")["repair"]))
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]+\.py\b")
_MAX_FILES = 8
_MAX_MISSES = 7  # With gathering and a last undo, that is under 20 turns.
_MAX_LONG_SHOTS = 2


def repair(prompt: Prompt) -> Decision | None:
    turn = Conversation.read(prompt.messages).current
    if prompt.forced_tool or not _is_accounted_for(request := turn.said):
        return None
    if not prompt.tools or prompt.tool_choice == "none":
        text = "I have no tools to read your files, edit them or run the tests, so I can't."
        declined = Decision(text, (), "It has no tool.", "unknown: no tool reaches the code")
        return declined if pattern("about_code").match(request) and not prompt.json_mode else None
    if (kit := find_toolkit(prompt.tools)) is None:
        return None
    decision = _next_step(kit, replay(kit, turn.results), request)
    if prompt.tool_choice == "required" and not decision.calls:
        return None
    return decision if prompt.parallel else replace(decision, calls=decision.calls[:1])


def _is_accounted_for(request: str) -> bool:
    """It never edits a test, so it can be told not to."""
    if not pattern("asks_for_repair").search(request):
        return False
    request = re.sub(r"(?i)(?:not|don't|never|without) (?:chang|edit)\w* the tests", "", request)
    said = [t for t in tokenise(request[:2000]) if t.kind not in ("path", "code", "mark")]
    asks = request.lower().startswith(("did ", "how ", "what ", "who ", "should ", "i fixed"))
    return not asks and all(t.word in GRAMMAR or t.term in _ABOUT_REPAIRS for t in said)


def _next_step(kit: Toolkit, progress: Progress, request: str) -> Decision:
    if progress.obstacle:
        return _give_up(kit, progress, f"I had to stop, because {progress.obstacle}")
    if progress.untested:
        return Decision(None, (kit.on_folder("test"),), "Verify: only the tests confirm an edit.")
    if progress.failures == 0:
        text = f"The tests pass now. I changed {join_naturally(progress.fixes)}."
        text = text if progress.fixes else "The tests already pass, so I changed nothing."
        return Decision(text, (), "The last test run passed, so the work is done.")
    if kit.can("test") and progress.failures is None:
        return Decision(None, (kit.on_folder("test"),), "Gather: run the tests to see what fails.")
    if kit.can("list") and progress.listing is None:
        return Decision(None, (kit.on_folder("list"),), "Gather: see which files there are.")
    if unread := _unread(progress, request):
        calls = tuple(kit.call("read", path) for path in unread)
        return Decision(None, calls, f"Gather: read {join_naturally(unread)} before any edit.")
    if all(map(is_test_file, progress.kept)):
        return _give_up(kit, progress, "I found no Python code to repair. Which file is it in?")
    ranked = rank_edits(tuple(progress.kept.items()), progress.output)
    edits = [edit for edit in ranked if (edit.path, edit.source) not in progress.tried]
    if not (kit.can("test") and kit.can("edit", "write")):
        return _suggest(kit, edits)
    if edits and progress.misses < (_MAX_LONG_SHOTS if edits[0].long_shot else _MAX_MISSES):
        return _try(kit, progress, edits[0])
    failing = re.findall(r"(?im)^.*(?:fail|error).*$", progress.output) or [progress.output]
    text = f'I could not make all the tests pass. They still say: "{shorten(failing[0], 160)}". '
    text += "I'm the practice model, a simulator that can only try changing one token at a time. "
    return _give_up(kit, progress, text + "A real model could do more.")


def _unread(progress: Progress, request: str) -> list[str]:
    """The listed files, or with no list those that are named. The named ones come first."""
    imported = re.findall(r"^(?:from|import) (\w+)", "\n".join(progress.kept.values()), re.M)
    named = _FILE_NAME.findall(f"{request}\n{progress.output}") + [f"{m}.py" for m in imported]
    modules = {re.sub(r".*/(?:test_)?|^test_", "", path) for path in named}
    listed = _FILE_NAME.findall(progress.listing or "") or [*named, *sorted(modules)]
    paths = sorted(dict.fromkeys(listed), key=lambda path: not path.endswith(tuple(modules)))
    unread = [path for path in paths if path not in progress.opened]
    return unread[: max(0, _MAX_FILES - len(progress.opened))]


def _try(kit: Toolkit, progress: Progress, edit: Edit) -> Decision:
    if any(path != edit.path for path in progress.altered()):
        return _undo(kit, progress)
    undoing = "That did not help, so I'm undoing it. " if progress.altered() else ""
    call = kit.change(edit.path, progress.files[edit.path], edit.source)
    why = "a guess" if edit.long_shot or not edit.gain else "it looks right on reading the tests"
    reason = f"Act: the likeliest untried one-token change in {edit.path} ({why})."
    return Decision(f"{undoing}I'll try {edit.shown}.", (call,), reason)


def _undo(kit: Toolkit, progress: Progress) -> Decision:
    path = progress.altered()[0]
    call = kit.change(path, progress.files[path], progress.kept[path])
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


def _suggest(kit: Toolkit, edits: list[Edit]) -> Decision:
    lacking = "run the tests" if kit.can("edit", "write") else "change a file"
    text = f"I have no tool to {lacking}, so I changed nothing."
    if edits and edits[0].gain > 0:
        text += f" My untested guess is {edits[0].shown}."
    return Decision(text, (), f"A repair needs a tool to {lacking}, and none was offered.")
