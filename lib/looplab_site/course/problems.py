"""Faults in a course's files, each tied to the place where an author can fix it."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Place:
    """A line of a file. In an .ipynb, the line counts from the top of a numbered cell."""

    file: Path
    line: int = 1
    cell: int | None = None

    def down(self, lines: int) -> "Place":
        return replace(self, line=self.line + lines)

    def __str__(self) -> str:
        here = Path.cwd()
        file = self.file.relative_to(here) if self.file.is_relative_to(here) else self.file
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{file}:{cell}{self.line}"


@dataclass(frozen=True)
class Problem:
    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class CourseError(Exception):
    """The course cannot be used as it is. The text names the file, the line and the fix."""

    def __init__(self, place: Place | None, message: str) -> None:
        super().__init__(f"{place}: {message}" if place else message)
        self.place = place
        self.message = message


def nearest(word: str, valid: Iterable[str], cutoff: float) -> str | None:
    spellings = {name.lower(): name for name in valid}
    matches = difflib.get_close_matches(word.lower(), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def did_you_mean(word: str, valid: Iterable[str], cutoff: float = 0.66) -> str:
    """A sentence to append to a message, or nothing when no name is close."""
    match = nearest(word, valid, cutoff)
    return f" Did you mean `{match}`?" if match else ""
