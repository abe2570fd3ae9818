"""A site that hosts the built-in models, and a notebook with one of them ready.

The weights come from Hugging Face once, and stay in Looplab's cache.
"""

import hashlib
import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from playwright.sync_api import expect

from looplab_site.cache import cached
from tests.browser.harness import Notebook, serve_site
from tests.browser.harness.servers import PlainHandler
from tests.browser.model_dialog import ModelDialog

TAB_URL = "https://tab.invalid/v1"
GRANITE, SMOLLM2, MINILM = "granite-4.0-350m", "smollm2-135m", "all-minilm-l6-v2"

_LIST = Path(__file__).parents[2] / "lib/web/src/tab-model/library/offers.json"
OFFERS = {offer["name"]: offer for offer in json.loads(_LIST.read_bytes())}


def model_folder(name):
    """The model's files, at the pinned revision and with the pinned checksums."""
    offer = OFFERS[name]
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")

    def make(folder):
        for file in offer["files"]:
            target = folder / file["path"]
            target.parent.mkdir(exist_ok=True)
            address = f"{hub}/{offer['repo']}/resolve/{offer['revision']}/{file['path']}"
            with urlopen(address, timeout=300) as response, target.open("w+b") as written:
                shutil.copyfileobj(response, written)
                written.seek(0)
                assert hashlib.file_digest(written, "sha256").hexdigest() == file["sha256"], address

    return cached(f"model-{name}", offer["revision"][:12], make)


@contextmanager
def serve_with_models(site_folder, *names, handler=PlainHandler):
    """Serves a built site as if its course.toml listed these models, each in a `folder`."""
    with TemporaryDirectory() as scratch:
        overlay = Path(scratch)
        (overlay / "models").mkdir()
        course = json.loads((site_folder / "course.json").read_bytes())
        course["tab_models"] = []
        for name in names:
            (overlay / "models" / name).symlink_to(model_folder(name))
            offer = {key: value for key, value in OFFERS[name].items() if key != "repo"}
            course["tab_models"].append({**offer, "folder": f"models/{name}"})
        (overlay / "course.json").write_text(json.dumps(course))
        with serve_site(site_folder, overlay=overlay, handler=handler) as site:
            yield site


def choose_tab_model(page, name):
    """Picks the model in the dialog, and waits until it is downloaded and loaded."""
    dialog = ModelDialog(page).open()
    dialog.choose("In this tab")
    dialog.choose(OFFERS[name]["title"])
    dialog.dialog.locator("button.primary").click()
    expect(dialog.dialog).to_have_count(0, timeout=600_000)


def open_with_tab_model(page, site, lesson_id, name=SMOLLM2):
    """`site` is from `serve_with_models`. The page's later lessons use the model too."""
    notebook = Notebook(page, site).open(lesson_id)
    choose_tab_model(page, name)
    return notebook


def agree_to_download(page):
    """Answers the dialog that opens when a cell asks for a model that is not there yet."""
    page.get_by_role("dialog").get_by_role("button", name="Download").click()
