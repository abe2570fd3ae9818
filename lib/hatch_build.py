"""Puts the lessons and the built bundles into the wheel."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundlesHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install runs from the checkout, and builds what it needs as it goes.
        if version == "editable":
            return
        root = Path(self.root)
        sys.path.insert(0, str(root / "lib"))
        from looplab_site.bundles import build_bundles
        from looplab_site.errors import BuildError

        self._scratch = tempfile.TemporaryDirectory()
        try:
            build_bundles(self._step).copy_to(Path(self._scratch.name))
        except BuildError as error:
            self.app.abort(str(error))
        build_data["force_include"].update(
            {
                self._scratch.name: "looplab_site/bundles/prebuilt",
                str(root / "lessons"): "looplab_site/lessons",
            }
        )

    @contextmanager
    def _step(self, description: str) -> Iterator[None]:
        self.app.display_info(f"{description}...")
        yield
