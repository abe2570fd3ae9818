"""The `looplab` and `./build.sh` commands in the documentation work as they are written."""

import re
import shlex
from pathlib import Path

import pytest
from typer.core import TyperCommand
from typer.main import get_command
from typer.testing import CliRunner

from looplab_site.cli import app
from tests.docs.pages import PAGES, ROOT, name_of, tokens

COMMAND = re.compile(r"^\s*(?:- run: |time )?((?:looplab|\./build\.sh|cd)(?: .*)?)$", re.MULTILINE)
# Values for the placeholders of a synopsis. Any other placeholder is a valid name as it stands.
EXAMPLES = {"N": "1", "LESSON": "05-the-loop"}
# What build.sh runs itself, and does not pass on to `looplab`: the labels of its `case`.
SCRIPT_COMMANDS = {
    name
    for label in re.findall(r"^([\w |-]+)\)$", (ROOT / "build.sh").read_text(), re.MULTILINE)
    for name in label.split(" | ")
}


def commands(page, kind):
    """The commands in each of the page's code blocks or spans, split into words."""
    found = (COMMAND.findall(token.content) for token in tokens(page) if token.type == kind)
    return [[words(line) for line in lines] for lines in found if lines]


def words(line):
    with_options = re.sub(r"[\[\]]|\.\.\.", "", line)
    return [EXAMPLES.get(word, word) for word in shlex.split(with_options, comments=True)]


def looplab_arguments(command):
    """What `looplab` is given, or None if the command does not reach it."""
    program, *arguments = command
    if program == "looplab":
        return arguments
    if program == "cd" or SCRIPT_COMMANDS.intersection(arguments[:1]):
        return None
    return arguments if arguments and not arguments[0].startswith("-") else ["build", *arguments]


def is_only_a_name(arguments):
    """Prose may name a command, such as `looplab new copy`, without its arguments."""
    command = get_command(app)
    for word in arguments:
        command = getattr(command, "commands", {}).get(word)
    return command is not None


def run(arguments, *, parse_only):
    with pytest.MonkeyPatch.context() as patch:
        if parse_only:
            patch.setattr(TyperCommand, "invoke", lambda self, context: None)
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"looplab {shlex.join(arguments)}\n{result.output}"


def test_commands_are_found():
    assert any(commands(ROOT / "README.md", "fence"))
    assert "test" in SCRIPT_COMMANDS


def test_the_parser_refuses_an_unknown_option():
    with pytest.raises(AssertionError, match="No such option"):
        run(["serve", "--wach"], parse_only=True)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_commands_in_prose_are_accepted(page):
    for (command,) in commands(page, "code_inline"):
        arguments = looplab_arguments(command)
        if arguments is not None and not is_only_a_name(arguments):
            run(arguments, parse_only=True)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_code_blocks_run(page, tmp_path_factory, monkeypatch):
    """A block that starts a course is followed for real, short of building or serving it."""
    for block in commands(page, "fence"):
        monkeypatch.chdir(tmp_path_factory.mktemp("reader"))
        new_course = block[0][:2] == ["looplab", "new"]
        for command in block:
            arguments = looplab_arguments(command)
            if new_course and command[0] == "cd":
                monkeypatch.chdir(command[1])
            elif arguments is not None:
                run(arguments, parse_only=not (new_course and arguments[0] in ("new", "check")))
        if new_course:
            assert any(Path.cwd().rglob("course.toml"))
