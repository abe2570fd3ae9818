"""Runs llama.cpp's server on a model. What it installs and converts stays in Looplab's cache."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryFile

from looplab_site.cache import cache_folder, cached, fingerprint
from tests.real_model import to_gguf

LLAMA_CPP = "llama.cpp=9222=cpu*"


def llama_server_program():
    if found := shutil.which("llama-server"):
        return found
    # Not through `cached`: a conda environment cannot be moved once it is made.
    environment = cache_folder() / f"llama-cpp-{fingerprint(LLAMA_CPP)}"
    program = environment / "bin" / "llama-server"
    if not program.exists():
        if not shutil.which("micromamba"):
            raise SystemExit("Put llama.cpp's llama-server on PATH, or micromamba to install it.")
        create = ["micromamba", "create", "-y", "-p", environment, "-c", "conda-forge", LLAMA_CPP]
        subprocess.run(create, check=True)
    return program


def gguf_file(name, source):
    def make(folder):
        to_gguf.convert(source, folder / "model.gguf")

    return cached(f"gguf-{name}", fingerprint(Path(to_gguf.__file__)), make) / "model.gguf"


def is_healthy(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def llama_server(model, threads, *arguments):
    """Yields the server's address."""
    command = [llama_server_program(), "--model", model, "--threads", str(threads), *arguments]
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command += ["--host", "127.0.0.1", "--port", str(port), "--parallel", "1", "--ctx-size", "2048"]
    environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), str(threads))
    with (
        TemporaryFile() as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            give_up = time.monotonic() + 120
            while not is_healthy(port):
                if process.poll() is not None or time.monotonic() > give_up:
                    log.seek(0)
                    raise RuntimeError(log.read().decode(errors="replace"))
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
