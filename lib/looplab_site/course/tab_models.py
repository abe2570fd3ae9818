"""Reads the [[tab_models]] of course.toml: the models that learners may run in their tab."""

import re
from dataclasses import dataclass
from pathlib import Path

from .problems import CourseError, Place

TAB_MODEL_KEYS = ("name", "folder", "repo", "revision", "license")


@dataclass(frozen=True)
class TabModel:
    """It has a folder or a repo, never both."""

    place: Place
    name: str
    folder: Path | None
    repo: str
    revision: str
    license: str


def read_tab_models(tables: list[tuple[dict[str, str], Place]]) -> tuple[TabModel, ...]:
    models: dict[str, TabModel] = {}
    for table, place in tables:
        model = _read(table, place)
        if models.setdefault(model.name.lower(), model) is not model:
            raise CourseError(place, f"Two models are named `{model.name}`. Rename one.")
    return tuple(models.values())


def _read(table: dict[str, str], place: Place) -> TabModel:
    name, folder, repo, revision, license = (table.get(key, "") for key in TAB_MODEL_KEYS)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        raise CourseError(place, "A model's `name` may have only letters, digits, ., _ and -.")
    if bool(folder) == bool(repo):
        raise CourseError(place, f"Give `{name}` either a `folder` or a `repo`.")
    if folder:
        path = place.file.parent / folder.replace("\\", "/")
        if revision:
            raise CourseError(place, f"`revision` goes with `repo`, and `{name}` has a `folder`.")
        if not path.is_dir():
            raise CourseError(place, f"The folder of `{name}` is missing: {path}")
        return TabModel(place, name, path, "", "", license)
    repo = re.sub(r"^(https?://)?(huggingface|hf)\.co/", "", repo).strip("/")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", repo, re.ASCII):
        raise CourseError(place, 'Write `repo` as on Hugging Face: "OWNER/NAME".')
    return TabModel(place, name, None, repo, revision or "main", license)
