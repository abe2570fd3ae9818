"""Reads course.toml."""

import math
import re
import tomllib
from pathlib import Path
from types import UnionType
from typing import Any

from looplab.providers import InvalidSetting, normalize_model, normalize_url

from .model import DefaultModel, Outcome, Part, Route, Settings
from .problems import CourseError, Place, did_you_mean
from .tab_models import TAB_MODEL_KEYS, read_tab_models
from .text import read_text
from .translations import language_tag

Table = dict[str, Any]

KEYS: dict[str, dict[str, type | UnionType]] = {
    "": {
        "title": str,
        "headline": str,
        "description": str,
        "language": str,
        "solutions": bool | list,
        "packages": list,
        "points": dict,
        "model": dict,
        "outcomes": list,
        "parts": list,
        "projects": list,
        "routes": list,
        "tab_models": list,
    },
    "model": {"base_url": str, "model": str},
    "outcomes": {"title": str, "text": str},
    "parts": {"title": str, "summary": str, "lessons": list},
    "routes": {"title": str, "text": str, "lessons": list},
    "tab_models": dict.fromkeys(TAB_MODEL_KEYS, str),
}
REQUIRED = {
    "": ("title", "parts"),
    "model": ("base_url", "model"),
    "outcomes": ("title", "text"),
    "parts": ("title", "lessons"),
    "routes": ("title",),
    "tab_models": ("name",),
}
HEADERS = {
    "points": "[points]",
    "model": "[model]",
    "outcomes": "[[outcomes]]",
    "parts": "[[parts]]",
    "routes": "[[routes]]",
    "tab_models": "[[tab_models]]",
}
KINDS: dict[type | UnionType, str] = {
    str: "text in quotes",
    bool | list: "true or false, with no quotes, or a list of lessons",
    list: "a list in [brackets]",
}
_FOLDER_NAMES = 'folder names in quotes, such as "05-the-loop"'
_PACKAGE_NAMES = 'names in quotes, such as "numpy" or "rich>=14"'


def read_settings(path: Path) -> Settings:
    return _Reader(path).settings()


def place_of_lesson(settings_file: Path, lesson_id: str) -> Place:
    return _Reader(settings_file).find(_quoted(lesson_id))


def place_of_key(settings_file: Path, key: str) -> Place:
    return _Reader(settings_file).key(key)


def _quoted(text: str) -> str:
    return rf"[\"']\s*{re.escape(text)}/?\s*[\"']"


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path)

    def settings(self) -> Settings:
        top = self._checked(self._parse(), "", Place(self.path))
        parts = tuple(self._part(table, place) for table, place in self._tables(top, "parts"))
        outcomes, shown = self._tables(top, "outcomes"), top.get("solutions", True)
        settings = Settings(
            file=self.path,
            title=top["title"],
            headline=top.get("headline", ""),
            description=top.get("description", ""),
            language=language_tag(top.get("language", "en"), self.key("language")),
            solutions=shown if isinstance(shown, bool) else self._names("solutions", shown),
            packages=self._names("packages", top.get("packages", [])),
            points=self._points(top.get("points", {})),
            model=self._model(top["model"]) if "model" in top else None,
            tab_models=read_tab_models(self._tables(top, "tab_models")),
            outcomes=tuple(Outcome(**table) for table, _ in outcomes),
            parts=tuple(part for part in parts if part.lessons),
            projects=self._names("projects", top.get("projects", [])),
            routes=tuple(self._route(*found, parts) for found in self._tables(top, "routes")),
        )
        for project in settings.projects:
            if settings.published_ids.count(project) > 1:
                raise CourseError(self.key("projects"), f"`{project}` is listed twice. Remove one.")
        for lesson in settings.lesson_ids:
            if settings.lesson_ids.count(lesson) > 1:
                first = self.find(_quoted(lesson), self.key("parts"))
                place = self.find(_quoted(lesson), first.down(1))
                raise CourseError(place, f"`{lesson}` is listed twice. Remove one.")
        return settings

    def find(self, pattern: str, start: Place | None = None) -> Place:
        """The first line from `start` on that matches. tomllib keeps no positions."""
        first = start.line if start else 1
        for number, line in enumerate(self.text.split("\n")[first - 1 :], first):
            if re.search(pattern, line) and not line.lstrip().startswith("#"):
                return Place(self.path, number)
        return Place(self.path, max(first - 1, 1))

    def key(self, key: str, start: Place | None = None) -> Place:
        return self.find(rf"(^|[\[{{,.])\s*[\"']?{re.escape(key)}[\"']?\s*[=\].]", start)

    def _parse(self) -> Table:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            lines = self.text.rstrip().split("\n")
            at = re.search(r"at line (\d+)", str(error))
            number = min(int(at[1]), len(lines)) if at else len(lines)
            message = f"This is not valid TOML: {error}."
            if re.search("[“”‘’]", lines[number - 1]):
                message += ' Use straight quotes ("), not curly ones.'
            if "\xa0" in lines[number - 1]:
                message += " The line has a no-break space: type its spaces again."
            raise CourseError(Place(self.path, number), message) from error

    def _checked(self, table: Table, name: str, start: Place) -> Table:
        for key, value in table.items():
            place = self.key(key, start)
            if key not in KEYS[name]:
                raise CourseError(place, _unknown(key, name))
            if not isinstance(value, KEYS[name][key]):
                if not name and key in HEADERS:
                    raise CourseError(place, f"Write this as a section headed `{HEADERS[key]}`.")
                raise CourseError(place, f"`{key}` must be {KINDS[KEYS[name][key]]}.")
        table = {k: v.strip() if isinstance(v, str) else v for k, v in table.items()}
        for key in REQUIRED[name]:
            if table.get(key, "") == "":
                what = f"a `{HEADERS[key]}` section" if key == "parts" else f"`{key}`"
                raise CourseError(start, f"{HEADERS.get(name, 'The course')} needs {what}.")
        return table

    def _tables(self, top: Table, name: str) -> list[tuple[Table, Place]]:
        found: list[tuple[Table, Place]] = []
        for table in top.get(name, []):
            place = self.key(name, found[-1][1].down(1) if found else None)
            if not isinstance(table, dict):
                raise CourseError(place, f"Write each one as a section headed `{HEADERS[name]}`.")
            found.append((self._checked(table, name, place), place))
        return found

    def _part(self, table: Table, place: Place) -> Part:
        lessons = self._names("lessons", table["lessons"], place)
        return Part(table["title"], table.get("summary", ""), lessons)

    def _route(self, table: Table, place: Place, parts: tuple[Part, ...]) -> Route:
        listed = [lesson for part in parts for lesson in part.lessons]
        lessons = self._names("lessons", table.get("lessons") or listed, place)
        for lesson in lessons:
            if lesson not in listed:
                message = f"No part lists `{lesson}`, so a route cannot take it."
                where = self.find(_quoted(lesson), place)
                raise CourseError(where, message + did_you_mean(lesson, listed))
        return Route(table["title"], table.get("text", ""), tuple(dict.fromkeys(lessons)))

    def _names(self, key: str, names: list[Any], start: Place | None = None) -> tuple[str, ...]:
        if not all(isinstance(name, str) for name in names):
            kind = _PACKAGE_NAMES if key == "packages" else _FOLDER_NAMES
            raise CourseError(self.key(key, start), f"`{key}` lists {kind}.")
        return tuple(name.strip().rstrip("/") for name in names)

    def _points(self, table: Table) -> dict[str, float]:
        for name, points in table.items():
            if type(points) not in (int, float) or not 0 <= points < math.inf:
                moved = _unknown(name, "points") if name in KEYS[""] else ""
                message = f"The points for `{name}` must be a number, 0 or more, with no quotes."
                raise CourseError(self.key(name, self.key("points")), moved or message)
        return {name: float(points) for name, points in table.items()}

    def _model(self, table: Table) -> DefaultModel:
        table = self._checked(table, "model", self.key("model"))
        values = {}
        for key, normalize in (("base_url", normalize_url), ("model", normalize_model)):
            try:
                values[key] = normalize(table[key])
            except InvalidSetting as error:
                place = self.find(rf"\b{key}\s*=\s*[\"']", self.key("model"))
                raise CourseError(place, f"`{key}` cannot be used. {error}") from error
        return DefaultModel(**values)


def _unknown(key: str, table: str) -> str:
    if re.search("key|token|secret", key, re.IGNORECASE) and table == "model":
        return f"Remove `{key}`: everything here is published. Learners enter their own keys."
    if table and key in KEYS[""]:
        return f"`{key}` is inside {HEADERS[table]}. Move it to the top, above every section."
    for name, header in HEADERS.items():
        if key in KEYS.get(name, ()):
            return f"`{key}` belongs under a `{header}` line."
    guess = did_you_mean(key, KEYS[table], cutoff=0.75)
    return f"Unknown key `{key}`.{guess} Valid here: {', '.join(KEYS[table])}."
