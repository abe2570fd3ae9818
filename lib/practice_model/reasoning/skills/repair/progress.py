"""Where a repair stands, worked out afresh from the calls and results in the conversation."""

import re
from dataclasses import dataclass, field

from ...conversation import Result
from ...language.lexicon import pattern
from ...language.text import shorten
from .toolkit import Toolkit

_CRASHED = 10_000  # Worse than any count: the tests did not even run.
_CRASH = re.compile(r"(?:Syntax|Indentation|Import|ModuleNotFound)Error|during collection")
# A file that fails to load is reported as one failure, however many tests it holds.
_FILE_FAILED = re.compile(r"^(?:FAILED|ERROR) \S+\.py(?:: | - |$)|\b_FailedTest\b", re.M)
_MARKED = re.compile(r"^[^\w\n]*(?:FAIL|ERROR\b.*test)|\bFAILED\b|AssertionError", re.M)
_TIMED_OUT = re.compile(r"timed out|out of time|too long|deadline", re.I)
_LINE_NUMBER = re.compile(r"^ *\d+(?:\t|: ?| ?\| ?)", re.M)


@dataclass
class Progress:
    listing: str | None = None
    opened: set[str] = field(default_factory=set)
    files: dict[str, str] = field(default_factory=dict)  # As they are now.
    kept: dict[str, str] = field(default_factory=dict)  # As at the best test run.
    output: str = ""
    failures: int | None = None
    untested: bool = False
    tried: set[tuple[str, str]] = field(default_factory=set)
    misses: int = 0
    fixes: list[str] = field(default_factory=list)
    obstacle: str = ""
    cannot_change: bool = False

    def altered(self) -> list[str]:
        return [path for path, text in self.files.items() if text != self.kept[path]]

    def saw_file(self, path: str, result: str) -> None:
        self.opened.add(path)
        if "\n" in result.strip() or not pattern("refused").match(result):
            if all(_LINE_NUMBER.match(line) for line in result.splitlines()):
                result = _LINE_NUMBER.sub("", result)
            self.files[path] = result
            self.kept.setdefault(path, result)

    def saw_change(self, values: list[str], result: str) -> None:
        path, *texts = values
        if pattern("refused").match(result) or path not in self.files:
            self.cannot_change = True
            self.obstacle = f'the edit was not made: "{shorten(result, 160)}".'
            return
        current = self.files[path]
        self.files[path] = texts[0] if len(texts) == 1 else current.replace(texts[0], texts[1], 1)
        self.untested = bool(self.altered())
        if self.untested:
            self.tried.add((path, self.files[path]))

    def saw_tests(self, result: str) -> None:
        failures = count_failures(result)
        self.untested = False
        if failures is None:
            self.obstacle = f'the tests gave no verdict: "{shorten(result, 160)}".'
        elif self.failures is None or failures < self.failures:
            for path in self.altered():
                self.fixes += _differences(path, self.kept[path], self.files[path])
            self.kept = dict(self.files)
            self.failures, self.output, self.misses = failures, result, 0
        else:
            self.misses += 1


def replay(kit: Toolkit, results: list[Result]) -> Progress:
    progress, jobs = Progress(), {tool.name: job for job, tool in kit.tools.items()}
    for one in results:
        if one.call.broken or not (job := jobs.get(one.call.name)):
            continue
        call, result = one.call, _as_text(one, job)
        if job == "list":
            progress.listing = result
        elif job == "test":
            progress.saw_tests(result)
        elif job == "read":
            progress.saw_file(kit.values(job, call)[0], result)
        else:
            progress.saw_change(kit.values(job, call), result)
    return progress


def count_failures(output: str) -> int | None:
    """How many tests failed, or None if the output is not a verdict."""
    counts = [int(first or second) for first, second in pattern("counts").findall(output)]
    ran = re.search(r"\bpassed\b|\bRan \d", output)
    if (_CRASH.search(output) and not ran) or (_TIMED_OUT.search(output) and not counts):
        return _CRASHED
    if _FILE_FAILED.search(output):
        return _CRASHED + sum(counts)
    if counts:
        return sum(counts)
    if marked := _MARKED.findall(output):
        return len(marked)
    if re.search(r"\b(?:passed|ok|success): False|\bfail|\bTraceback\b", output, re.I):
        return 1
    passed = re.search(r"(?<!\b0 )\b(?:pass(?:ed)?|ok)\b", output, re.I)
    return 0 if passed and not pattern("refused").match(output) else None


def _as_text(result: Result, job: str) -> str:
    """A tool's result without the JSON that the program may have wrapped it in."""
    if not isinstance(value := result.data, dict):
        return value if isinstance(value, str) else result.text
    if value.get("error"):
        return f"Error: {value['error']}"
    texts = [item for item in value.values() if isinstance(item, str)]
    if job == "read" and texts:
        return max(texts, key=lambda text: ("\n" in text, len(text)))
    fields = {key: item for key, item in value.items() if item not in (None, "", [])}
    return "\n".join(f"{key}: {item}" for key, item in fields.items())


def _differences(path: str, before: str, after: str) -> list[str]:
    pairs = enumerate(zip(before.split("\n"), after.split("\n"), strict=False), 1)
    changed = [(number, old.strip(), new.strip()) for number, (old, new) in pairs if old != new]
    return [f"`{old}` to `{new}` ({path}, line {number})" for number, old, new in changed]
