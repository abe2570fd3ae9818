"""Downloads one of the site's packages in the middle of an import, and says so under the cell."""

import importlib
from typing import Any

import looplab_packs
from pyodide.ffi import JsException

from looplab.errors import NotYet
from looplab.notebook.link import PageLink
from looplab.packages.status_line import StatusLine, megabytes
from looplab.runtime import cell


class PackageUnavailable(NotYet):
    """Not an ImportError, which a package would take to mean that a dependency is optional."""

    title = "A package did not download"


class _Progress:
    """All that one cell fetches, under the name of its first import."""

    def __init__(self, name: str) -> None:
        self.cell = cell.current()
        self.failed = False
        self._name, self._size = name, 0
        self._line = StatusLine(f"Loading {name}…")
        self.cell.at_end(self._end)

    def add(self, size: int) -> None:
        self._size += size
        self._line.show(f"Loading {self._name}… {megabytes(self._size)}")

    def _end(self, _: cell.Cell) -> None:
        done = f"Loaded {self._name} from this site ({megabytes(self._size)})."
        self._line.show(f"Could not load {self._name}." if self.failed else done)


class Downloads:
    def __init__(self, link: PageLink) -> None:
        self._link = link
        self._progress: _Progress | None = None

    def install(self, package: dict[str, Any], wanted: str) -> None:
        if self._progress is None or self._progress.cell is not cell.current():
            self._progress = _Progress(wanted)
        self._link.post("download", open=True)
        try:
            looplab_packs.install(package["pack"])
        except JsException:
            self._progress.failed = True
            raise PackageUnavailable(
                f"`{wanted}` did not arrive from this site. Check your connection and run the "
                "cell again. If the site has been updated, reload the page."
            ) from None
        finally:
            self._link.post("download", open=False)
        importlib.invalidate_caches()
        self._progress.add(package["bytes"])
