"""Recognises file and test tools by their words and parameters, and writes calls to them."""

from dataclasses import dataclass

from ...language.lexicon import table
from ...language.text import stem, words
from ...tools.signatures import signature_of
from ...types import Call, Tool

_WORDS = table("code", "tool_words")


@dataclass(frozen=True)
class Toolkit:
    tools: dict[str, Tool]  # By job: test, edit, write, read or list.

    def can(self, *jobs: str) -> bool:
        return any(job in self.tools for job in jobs)

    def change(self, path: str, current: str, wanted: str) -> Call:
        if "edit" in self.tools:
            return self.call("edit", path, *_unique_difference(current, wanted))
        return self.call("write", path, wanted)

    def values(self, job: str, call: Call) -> list[str]:
        """A call's path, followed by its old and new text or its content."""
        return [str(call.arguments.get(name, "")) for name in _slots(self.tools[job], job)]

    def call(self, job: str, *values: str) -> Call:
        tool = self.tools[job]
        return Call(tool.name, dict(zip(_slots(tool, job), values, strict=False)))

    def on_folder(self, job: str) -> Call:
        tool = self.tools[job]
        return Call(tool.name, dict.fromkeys(tool.parameters.get("required", []), "."))


def find_toolkit(tools: tuple[Tool, ...]) -> Toolkit | None:
    """The tools for working on code, if at least one can read a file."""
    found: dict[str, Tool] = {}
    for by_name in (True, False):
        for tool in tools:
            job = _job(tool, tool.name if by_name else tool.description)
            if job and tool not in found.values():
                found.setdefault(job, tool)
    return Toolkit(found) if "read" in found else None


def _has(text: str, wanted: str) -> bool:
    return not set(map(stem, words(text))).isdisjoint(map(stem, wanted.split()))


def _job(tool: Tool, text: str) -> str | None:
    names = _text_parameters(tool)
    required = len(tool.parameters.get("required", []))
    on_files = _has(f"{tool.name} {tool.description} {' '.join(names)}", _WORDS["files"])
    fits = {
        "edit": on_files and len(names) >= 3,
        "write": on_files and len(names) >= 2,
        "list": on_files and required <= 1,
        "test": required <= 1 and not _has(text, "read"),
        "read": on_files and len(names) >= 1 and required <= 1,
    }
    return next((job for job, fit in fits.items() if fit and _has(text, _WORDS[job])), None)


def _text_parameters(tool: Tool) -> list[str]:
    return [one.name for one in signature_of(tool).parameters if one.type in ("string", "")]


def _slots(tool: Tool, job: str) -> list[str]:
    """Parameter names in the order path, old, new: by their words, or else as they were listed."""
    free = _text_parameters(tool)
    named: list[str | None] = []
    for slot in ["path", *{"read": [], "write": ["content"]}.get(job, ["old", "new"])]:
        matches = [name for name in free if _has(name, _WORDS[slot])]
        named.append(min(matches, key=lambda name: _has(name, "text content"), default=None))
        free = [name for name in free if name != named[-1]]
    return [name or free.pop(0) for name in named]


def _unique_difference(current: str, wanted: str) -> tuple[str, str]:
    """The lines that differ if they occur only once in the file, or else the whole file."""
    old, new = current.split("\n"), wanted.split("\n")
    differing = [i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b] or [0]
    before, after = ("\n".join(one[differing[0] : differing[-1] + 1]).strip() for one in (old, new))
    return (before, after) if current.count(before) == 1 else (current, wanted)
