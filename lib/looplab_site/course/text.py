"""The one place where an author's file becomes text, whichever editor saved it."""

import re
import unicodedata
from pathlib import Path

from .problems import CourseError, Place

MAX_BYTES = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(Place(path), f"This file is over {MAX_BYTES // 10**6} MB. Shrink it.")
        return path.read_bytes()
    except OSError as error:
        raise CourseError(Place(path), f"This file cannot be read: {error.strerror}.") from error


def read_text(path: Path) -> str:
    """The file's normalized text, with no byte-order mark."""
    try:
        return normalized(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        place = Place(path, error.object.count(b"\n", 0, error.start) + 1)
        message = "This line is not UTF-8. Save the file again with the encoding UTF-8."
        raise CourseError(place, message) from error


def normalized(text: str) -> str:
    """With `\\n` line ends and composed accents."""
    return unicodedata.normalize("NFC", re.sub(r"\r*\n|\r", "\n", text))
