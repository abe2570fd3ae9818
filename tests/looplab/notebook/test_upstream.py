"""The private parts that Looplab uses still work in the kernel that the site ships."""

import subprocess
import sys
from pathlib import Path

from looplab_site.bundles.shell import kernel_extension

# The kernel patches its whole process as it starts, so it gets one of its own.
SCRIPT = """
import asyncio, sys, types

async def load_nothing(code): pass

sys.modules["pyodide_js"] = types.SimpleNamespace(loadPackagesFromImports=load_nothing)
import pyodide_kernel
from looplab.notebook import upstream

shell = pyodide_kernel.ipython_shell
assert sys.stdout is pyodide_kernel.stdout_stream, "Printer wraps what it finds in sys.stdout"
sys.stderr = sys.__stderr__

async def doubled(code):
    return await plain(f"{code}\\n{code}")

async def main():
    shell.user_ns["runs"] = 0
    assert (await pyodide_kernel.kernel_instance.run("runs += 1"))["status"] == "ok"
    assert shell.user_ns["runs"] == 2 and upstream.pending_error(shell) is None
    upstream.report_error(shell, ValueError("late"), "One line")
    error = upstream.pending_error(shell)
    assert (error["evalue"], error["traceback"]) == ("late", ["One line"])
    transform = shell.kernel.lite_transform_manager.transform_cell
    upstream.disable_pip_magic(shell)
    assert (await transform("%pip install x")).strip() == "%pip install x"

plain = upstream.replace_run(shell, doubled)
asyncio.run(main())
"""


def test_the_kernel_still_has_the_private_parts(tmp_path):
    [wheel] = (kernel_extension() / "static" / "pypi").glob("pyodide_kernel-*.whl")
    paths = [str(wheel), str(Path(__file__).parents[3] / "lib")]
    script = f"import sys; sys.path[:0] = {paths!r}\n{SCRIPT}"
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
