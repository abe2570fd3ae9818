"""Lists a course's own models for the page, with each file's size, and hosts those in folders."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

from looplab_site.course import CourseError, Problem
from looplab_site.course.tab_models import TabModel
from looplab_site.files import files_in, read_json

Json = dict[str, Any]

LARGEST_ON_GITHUB = 100 * 2**20

# The page's tab-model/layout.ts chooses among these for each learner's device.
_REQUIRED = ("config.json", "tokenizer.json", "tokenizer_config.json")
_OPTIONAL = ("generation_config.json", "chat_template.jinja")
_EXPORT = re.compile(r"onnx/model(_int8|_quantized|_uint8|_q4)?\.onnx([._]data(_\d+)?)?")
_CHECKPOINT = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_CONVERTIBLE = ("llama", "granite", "granitemoehybrid")


@dataclass
class TabModels:
    offers: list[Json] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)


def gather_tab_models(models: Iterable[TabModel]) -> TabModels:
    found = TabModels()
    for model in models:
        offer = _hosted(model, model.folder, found) if model.folder else _on_hub(model)
        found.offers.append({"name": model.name, "title": model.name, **offer})
    return found


def _hosted(model: TabModel, folder: Path, found: TabModels) -> Json:
    present = files_in(folder)
    paths, kind = _needed(model, list(present), lambda: _config(model, present["config.json"]))
    files = []
    for path in paths:
        source, size = present[path], present[path].stat().st_size
        found.files[f"models/{model.name}/{path}"] = source
        with source.open("rb") as opened:
            if opened.read(40).startswith(b"version https://git-lfs"):
                advice = "Run `git lfs pull` in its folder."
                raise CourseError(model.place, f"{source} is only a Git LFS pointer. {advice}")
            opened.seek(0)
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
        files.append({"path": path, "size": size, "sha256": digest})
        if size > LARGEST_ON_GITHUB:
            warning = (
                f"{path} of `{model.name}` has {size / 1e6:.0f} MB, and GitHub refuses a file "
                "over 100 MiB. For GitHub Pages, give a `repo` instead. Other hosts can serve it."
            )
            found.warnings.append(Problem(model.place, warning))
    card = present["README.md"].read_text(errors="replace") if "README.md" in present else ""
    stated = re.search(r"^license: *(\S+)", card, re.MULTILINE)
    license = model.license or (stated and stated[1])
    return {"kind": kind, "license": license, "folder": f"models/{model.name}", "files": files}


def _config(model: TabModel, path: Path) -> Json:
    try:
        return dict(read_json(path))
    except (ValueError, TypeError):
        raise CourseError(model.place, f"{path} is not a JSON object.") from None


def _on_hub(model: TabModel) -> Json:
    """Pins the repo to the commit that its revision names today."""
    about = _ask_hub(model, f"api/models/{model.repo}/revision/{quote(model.revision, safe='')}")
    if about.get("gated"):
        raise CourseError(model.place, f"{model.repo} needs a sign-in, which learners lack.")
    commit = about["sha"]
    tree = _ask_hub(model, f"api/models/{model.repo}/tree/{commit}?recursive=true")
    listed = {entry["path"]: entry for entry in tree}
    config = f"{model.repo}/resolve/{commit}/config.json"
    paths, kind = _needed(model, list(listed), lambda: _ask_hub(model, config))
    files = [
        {
            "path": path,
            "size": listed[path]["size"],
            "sha256": listed[path].get("lfs", {}).get("oid"),
        }
        for path in paths
    ]
    license = model.license or (about.get("cardData") or {}).get("license")
    return {
        "kind": kind,
        "license": license,
        "repo": model.repo,
        "revision": commit,
        "files": files,
    }


def _ask_hub(model: TabModel, path: str) -> Any:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    try:
        with urlopen(f"{hub}/{path}", timeout=30) as response:
            return json.load(response)
    except HTTPError as error:
        problem = f"it answered {error.code}. Check `repo` and `revision`, and that it is public"
    except (OSError, ValueError) as error:
        problem = f"{error}. With no internet, give a `folder` instead"
    raise CourseError(model.place, f"Could not list {model.repo} on Hugging Face: {problem}.")


def _needed(
    model: TabModel, paths: list[str], read_config: Callable[[], Json]
) -> tuple[list[str], str]:
    """The files that the page may need, and whether the model chats or embeds."""
    exports = list(filter(_EXPORT.fullmatch, paths))
    weights = exports or list(filter(_CHECKPOINT.fullmatch, paths))
    missing = [path for path in _REQUIRED if path not in paths]
    missing += [] if weights else ["model.safetensors or onnx/model_int8.onnx"]
    if missing:
        raise CourseError(model.place, f"`{model.name}` has no {', and no '.join(missing)}.")
    config = read_config()
    if not exports and config.get("model_type") not in _CONVERTIBLE:
        raise CourseError(
            model.place,
            f"`{model.name}` has the architecture `{config.get('model_type')}`, and only Llama and "
            "Granite run from .safetensors files. Use its ONNX export, which has a folder `onnx`.",
        )
    chats = any(name.endswith("CausalLM") for name in config.get("architectures", ["CausalLM"]))
    optional = [path for path in _OPTIONAL if path in paths]
    return [*_REQUIRED, *optional, *weights], "chat" if chats else "embedding"
