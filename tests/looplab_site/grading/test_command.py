"""What `looplab grade` refuses before any student's code runs."""

import sys

import pytest

from looplab_site.course import bundled_lessons_folder
from looplab_site.errors import BuildError
from looplab_site.grading import command, sandbox
from tests.looplab_site.grading.submissions import RELEASED


def grade(submissions, out):
    command.grade(bundled_lessons_folder(), submissions, out, lesson=["0"])


def test_missing_playwright_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(BuildError, match="needs Playwright.*`grade` extra"):
        grade(RELEASED, tmp_path)


def test_missing_chromium_is_named(monkeypatch, tmp_path):
    class NotDownloaded:
        executable_path = str(tmp_path / "chrome")

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("LOOPLAB_CHROMIUM", raising=False)
    with pytest.raises(BuildError, match="playwright install chromium"):
        sandbox.Sandbox(NotDownloaded(), port=0, confined=True, optimised=True)


def test_submissions_that_are_not_there_are_named(tmp_path):
    with pytest.raises(BuildError, match="There is no folder or file .*typo"):
        grade(tmp_path / "typo", tmp_path / "out")
    with pytest.raises(BuildError, match="There are no files in"):
        grade(tmp_path, tmp_path / "out")
    with pytest.raises(BuildError, match="a folder of their own"):
        grade(tmp_path, tmp_path)
