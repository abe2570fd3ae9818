"""Copied into a project's agent.py, as its first part. Standard library only."""

import importlib
import os
import sys
import threading
from pathlib import Path

os.chdir(Path(__file__).resolve().parent)  # So that `open("name")` finds the files beside this one.

if not os.environ.get("LLM_BASE_URL", "").strip():
    # No model is chosen, so serve the practice model for as long as this program runs.
    sys.path.append(os.path.abspath("practice_model.pyz"))
    _server = importlib.import_module("practice_model.api.server").make_server("127.0.0.1", 0)
    threading.Thread(target=_server.serve_forever, daemon=True).start()
    os.environ["LLM_BASE_URL"] = f"http://127.0.0.1:{_server.server_port}/v1"
    os.environ["LLM_MODEL"] = "practice"
