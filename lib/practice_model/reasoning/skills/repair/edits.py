"""Ranks one-token edits: in code that a failing test reaches, by how right they look."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from operator import length_hint

from .dry_run import Fuel, Trees, predict
from .mutations import changes, literals, syntax_changes
from .source import definitions, is_test_file, names_in, parse

# Bounds on the thinking for one reply, so that no project makes the simulator hang.
_MAX_EDITS = 1500
_MAX_PARSED_CHARACTERS = 600_000
_MAX_STEPS = 400_000


@dataclass(frozen=True)
class Edit:
    path: str
    source: str  # The whole file, as it would be afterwards.
    shown: str
    rarity: float
    gain: int = 0  # How many more tests a dry run expects to pass.
    long_shot: bool = False  # A dry run followed the failing tests, and expects no gain.


@lru_cache(maxsize=2)  # Every try after a miss asks the same question again.
def rank_edits(sources: tuple[tuple[str, str], ...], output: str) -> list[Edit]:
    """Best first. Test files are never edited: they say what is wanted."""
    files, trees = dict(sources), {}
    for path, source in files.items():
        if isinstance(tree := parse(source), ast.Module):
            trees[path] = tree
        elif not is_test_file(path):
            return _syntax_edits(path, source.split("\n"), tree)
    fuel = iter(range(_MAX_STEPS))
    expected = predict(trees, fuel)
    passing = [name for name, passes in expected.items() if passes]
    failing = [name for name, passes in expected.items() if passes is False]
    reported = re.findall(r"\w+", "\n".join(re.findall(r"(?im)^.*(?:fail|error).*$", output)))
    followed = bool(failing) and all(expected.get(name, True) is not None for name in reported)
    guesses = _guesses(files, trees, reported + failing or re.findall(r"\w+", output))
    ranked: list[Edit] = []
    most = _MAX_PARSED_CHARACTERS // (1 + max(map(len, files.values())))
    for edit in sorted(islice(guesses, _MAX_EDITS), key=lambda edit: edit.rarity)[:most]:
        if not isinstance(tree := parse(edit.source), ast.Module):
            continue
        if failing and length_hint(fuel):
            gain = _gain(trees | {edit.path: tree}, failing, passing, fuel)
            if gain == len(failing):
                return [replace(edit, gain=gain), *ranked]
            edit = replace(edit, gain=gain, long_shot=followed and gain <= 0)
        ranked.append(edit)
    return sorted(ranked, key=lambda edit: -edit.gain)


def _gain(trees: Trees, failing: list[str], passing: list[str], fuel: Fuel) -> int:
    """How many failing tests would pass, or -1 if that would break another."""
    fixed = sum(map(bool, predict(trees, fuel, failing).values()))
    return -1 if fixed and not all(predict(trees, fuel, passing).values()) else fixed


def _edit(path: str, lines: list[str], at: int, line: str, shown: str, rarity: float = 0) -> Edit:
    source = "\n".join([*lines[: at - 1], line, *lines[at:]])
    return Edit(path, source, f"{shown} on line {at} of {path}", rarity)


def _syntax_edits(path: str, lines: list[str], at: int) -> list[Edit]:
    fixed = syntax_changes("".join(lines[at - 1 : at])[:300])
    edits = (_edit(path, lines, at, line, f"`{line.strip()}`") for line in fixed)
    return [replace(edit, gain=1) for edit in edits if isinstance(parse(edit.source), ast.Module)]


def _guesses(files: dict[str, str], trees: Trees, starts: list[str]) -> Iterator[Edit]:
    """Edits to the definitions that the failing tests reach, the nearest first."""
    defined = [(name, path, node) for path in trees for name, node in definitions(trees[path])]
    tests = "\n".join(files[path] for path in files if is_test_file(path))
    reached = [one for one in defined if one[0] in starts] or list(defined)
    for order, (_, path, node) in enumerate(reached):
        used = names_in(node)
        reached += [one for one in defined if one[0] in used and one not in reached]
        if is_test_file(path):
            continue
        lines = files[path].split("\n")
        shared = re.findall(r"^[A-Z_]+(?= =)|(?<=self\.)\w+(?= =)", files[path], re.M)
        names = list(dict.fromkeys(used + shared))
        around = literals("\n".join([*lines[node.lineno - 1 : node.end_lineno], *lines, tests]))
        numbers = {getattr(part, "lineno", 0) for part in ast.walk(node)}
        for number in filter(numbers.__contains__, range(1, len(lines) + 1)):
            is_def = lines[number - 1].lstrip().startswith("def ")  # Only a default can be wrong.
            for line, shown, rarity in changes(lines[number - 1], [] if is_def else names, around):
                yield _edit(path, lines, number, line, shown, rarity + order / 10)
