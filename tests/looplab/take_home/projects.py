"""Takes a notebook's agent home as a project, and runs it there."""

import base64
import io
import os
import subprocess
import sys
import zipfile
from functools import cache

from looplab_site.site.downloads import practice_model_app


@cache
def practice_model():
    return base64.b64encode(practice_model_app()).decode()


def unpacked(packed, folder):
    assert "problem" not in packed, packed["problem"]
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed["base64"]))).extractall(folder)
    return folder / "my-agent"


def taken_home(run, folder, call=""):
    """The project of a lesson that has been run, with its likeliest agent or the one in `call`."""
    run.namespace["_model"] = practice_model()
    packing = run.execute(f"""
        from looplab.take_home.downloads import agent_offer, project_zip
        project_zip(agent_offer({call!r})["agent"], _model)
    """)
    return unpacked(packing.value, folder)


def run_in(project, *arguments, typed=""):
    """With this Python's packages, but not Looplab."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("LLM_", "PYTHON", "PYTEST"))}
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, input=typed, cwd=project, env=kept, capture_output=True, text=True, timeout=120
    )
    return done.stdout + done.stderr


def pytest_in(project):
    return run_in(project, "-m", "pytest", "-q", "-p", "no:cacheprovider")
