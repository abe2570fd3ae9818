"""Starts llama.cpp with a small real model. What it downloads stays in Looplab's cache."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from huggingface_hub import hf_hub_download

from looplab_site.cache import cached, fingerprint
from tests.looplab.providers.cases import KEY
from tests.real_model import to_gguf
from tests.real_model.llama import llama_server

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
HERE = Path(__file__).parent


@dataclass
class LlamaServer:
    base_url: str
    model: str = "smollm2"
    key: str = KEY
    preset: str = "llamacpp"


def model_file():
    def make(folder):
        with TemporaryDirectory(dir=folder) as downloads:
            for name in to_gguf.FILES:
                hf_hub_download(MODEL, name, local_dir=downloads)
            to_gguf.convert(Path(downloads), folder / "model.gguf")

    return cached("real-model", fingerprint(MODEL, HERE / "to_gguf.py"), make) / "model.gguf"


@pytest.fixture(scope="session")
def llama():
    arguments = ["--alias", LlamaServer.model, "--api-key", KEY, "--n-predict", "200"]
    # The model's own template drops `tools`, and it calls them well only at temperature 0.
    arguments += ["--chat-template-file", HERE / "tools.jinja", "--temp", "0"]
    with llama_server(model_file(), 1, *arguments) as address:
        yield LlamaServer(f"{address}/v1")
