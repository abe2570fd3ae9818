"""Run in Pyodide by the build: writes bytecode beside the sources in /exchange/site-packages."""

import py_compile
import site
from pathlib import Path

folder = Path("/exchange/site-packages")
for source in sorted(folder.rglob("*.py")):
    py_compile.compile(
        str(source),
        dfile=f"{site.getsitepackages()[0]}/{source.relative_to(folder)}",
        doraise=True,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
