"""Reads what follows `%pip` or `!pip`."""

import argparse
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from looplab.errors import NotYet

_USAGE = (
    "Here `%pip` can `list` and `install`, as in `%pip install numpy`. Its options are `-r FILE`, "
    "`--index-url`, `--pre` and `--no-deps`."
)
_SHELL_PIP = re.compile(r"\s*(?:\S+ +-m +|uv +)?pip3?(?: +(.*))?", re.DOTALL)
_COMMENT = re.compile(r"(^|\s)#.*")


class PipError(NotYet):
    def __init__(self, title: str, text: str) -> None:
        super().__init__(text)
        self.title = title


@dataclass(frozen=True)
class Command:
    action: str
    requirements: list[str]
    index_url: str | None
    pre: bool
    deps: bool


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PipError("%pip did not understand this line", f"It found: {message}. {_USAGE}")


def parse(line: str) -> Command:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("action", choices=["install", "list"])
    parser.add_argument("names", nargs="*", default=[])
    parser.add_argument("-r", "--requirement", action="append", default=[])
    parser.add_argument("-i", "--index-url")
    parser.add_argument("--pre", action="store_true")
    parser.add_argument("--no-deps", action="store_true")
    # Quick starts often carry these. Nothing is kept between runs, so they change nothing here.
    parser.add_argument("-q", "--quiet", "-U", "--upgrade", "--user", action="count")
    parser.add_argument("--no-cache-dir", action="count")
    try:
        words = shlex.split(_COMMENT.sub("", line))
    except ValueError:
        parser.error("a quote that is never closed")
    found = parser.parse_intermixed_args(words)
    names = [name for word in found.names if (name := word.rstrip(","))]
    names += [name for file in found.requirement for name in _requirements_in(file)]
    if found.action == "install" and not names:
        parser.error("no package to install")
    index_url = found.index_url and found.index_url.rstrip("/")
    return Command(found.action, names, index_url, found.pre, not found.no_deps)


def _requirements_in(file: str) -> list[str]:
    try:
        text = Path(file).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise PipError(f"Could not read {file}", str(error)) from None
    return [wanted for line in text.splitlines() if (wanted := _COMMENT.sub("", line).strip())]


def refuse_shell_pip(command: str) -> None:
    """Raises PipError if this shell command runs pip."""
    if match := _SHELL_PIP.fullmatch(command):
        raise PipError(
            "Write %pip here",
            "A browser has no shell for `!` to use. "
            f"Write `%pip {(match[1] or 'install NAME').strip()}` instead.",
        )
