import hashlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from looplab_site.course import CourseError
from looplab_site.course.settings import read_settings
from looplab_site.site import tab_models
from tests.browser.harness import running

CONFIG = {"model_type": "llama", "architectures": ["LlamaForCausalLM"]}
FILES = {
    "config.json": json.dumps(CONFIG),
    "tokenizer.json": "{}",
    "tokenizer_config.json": "{}",
    "model.safetensors": "w" * 200,
    "README.md": "---\nlicense: mit\n---",
    "notes/private.txt": "",
}
FOLDER = 'name = "tiny"\nfolder = "models/tiny"'


def gather(folder, table=FOLDER, **changes):
    for path, text in (FILES | changes).items():
        if text is not None:
            (file := folder / "models/tiny" / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    course = f'title = "T"\n[[parts]]\ntitle = "P"\nlessons = ["a"]\n[[tab_models]]\n{table}'
    (folder / "course.toml").write_text(course)
    return tab_models.gather_tab_models(read_settings(folder / "course.toml").tab_models)


def test_a_folder_is_hosted_with_its_checksums_and_licence(tmp_path):
    found = gather(tmp_path)
    [offer] = found.offers
    assert (offer["kind"], offer["license"], offer["folder"]) == ("chat", "mit", "models/tiny")
    digest = hashlib.sha256(b"w" * 200).hexdigest()
    assert offer["files"][-1] == {"path": "model.safetensors", "size": 200, "sha256": digest}
    assert list(found.files) == [f"models/tiny/{path}" for path in list(FILES)[:4]]
    assert found.warnings == []


def test_an_export_is_preferred_whatever_its_architecture(tmp_path):
    config = json.dumps({"model_type": "bert", "architectures": ["BertModel"]})
    [offer] = gather(tmp_path, **{"config.json": config, "onnx/model_int8.onnx": "x"}).offers
    assert (offer["kind"], offer["files"][-1]["path"]) == ("embedding", "onnx/model_int8.onnx")


def test_a_file_too_large_for_github_is_warned_of(tmp_path, monkeypatch):
    monkeypatch.setattr(tab_models, "LARGEST_ON_GITHUB", 199)
    [warning] = gather(tmp_path).warnings
    assert "model.safetensors" in warning.message and "GitHub Pages" in warning.message


@pytest.mark.parametrize(
    ("table", "changes", "advice"),
    [
        ('name = "tiny"', {}, "either a `folder` or a `repo`"),
        ('name = "../x"\nfolder = "models/tiny"', {}, "only letters"),
        ('name = "tiny"\nfolder = "nowhere"', {}, "is missing"),
        ('name = "tiny"\nrepo = "tiny"', {}, "OWNER/NAME"),
        (f"{FOLDER}\n[[tab_models]]\n{FOLDER}", {}, "Two models"),
        (FOLDER, {"tokenizer.json": None}, "has no tokenizer.json"),
        (FOLDER, {"config.json": "<html>"}, "not a JSON object"),
        (FOLDER, {"config.json": '{"model_type": "qwen3"}'}, "`qwen3`"),
        (FOLDER, {"model.safetensors": "version https://git-lfs.github.com"}, "git lfs pull"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, table, changes, advice):
    with pytest.raises(CourseError, match=r"course.toml:[58]: ") as raised:
        gather(tmp_path, table, **changes)
    assert advice in raised.value.message


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        tree = [{"path": path, "size": 5} for path in FILES]
        tree[3]["lfs"] = {"oid": "f00d"}
        body = {
            "/api/models/o/n/revision/main": {"sha": "abc", "cardData": {"license": "mit"}},
            "/api/models/o/n/tree/abc?recursive=true": tree,
            "/o/n/resolve/abc/config.json": CONFIG,
        }.get(self.path)
        self.send_response(200 if body else 404)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


def test_a_repo_is_pinned_to_its_commit(tmp_path, monkeypatch):
    with running(HTTPServer(("127.0.0.1", 0), Hub)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        found = gather(tmp_path, 'name = "tiny"\nrepo = "https://huggingface.co/o/n/"')
        with pytest.raises(CourseError, match="answered 404"):
            gather(tmp_path, 'name = "tiny"\nrepo = "o/other"')
    [offer] = found.offers
    assert (offer["repo"], offer["revision"], found.files) == ("o/n", "abc", {})
    assert offer["files"][-1] == {"path": "model.safetensors", "size": 5, "sha256": "f00d"}
