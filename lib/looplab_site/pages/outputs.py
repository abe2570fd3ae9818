"""How a saved output is shown. Diagrams and pictures become files, fetched when they are seen."""

import base64
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from looplab import tracing
from looplab.hosts import Bundle, notes
from looplab_site.authoring.results import STREAM
from looplab_site.cache import fingerprint
from looplab_site.files import write_files

from .markup import Prose, sanitised
from .saved import ERROR

_MAX_CHARACTERS = 6000
_MAX_RUN_CHARACTERS = 2500
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Output:
    kind: str
    text: str
    # Relative to the site's root.
    url: str = ""


class Outputs:
    def __init__(self, site: Path) -> None:
        self._site = site

    def show(self, bundle: Bundle) -> Output:
        text = _COLOURS.sub("", bundle.get("text/plain", "")).rstrip()
        if tracing.MIME_TYPE in bundle:
            return self.run(bundle[tracing.MIME_TYPE], text)
        if notes.MIME in bundle:
            return Output("note", text)
        if svg := bundle.get("image/svg+xml"):
            return self._image(svg.encode(), "svg", text)
        for kind in ("png", "jpeg", "gif", "webp"):
            if data := bundle.get(f"image/{kind}"):
                return self._image(base64.b64decode(data), kind, text)
        if html := bundle.get("text/html"):
            return Output("html", sanitised(html))
        if markdown := bundle.get("text/markdown") or bundle.get("text/latex"):
            return Output("html", Prose(title="Output").render(markdown))
        failed = ERROR in bundle or bundle.get(STREAM) == "stderr"
        return Output("error" if failed else "text", _clipped(text, _MAX_CHARACTERS))

    def run(self, trace: dict[str, Any], text: str) -> Output:
        data = json.dumps(trace, separators=(",", ":")).encode()
        return Output("run", _clipped(text, _MAX_RUN_CHARACTERS), self._file(data, "json"))

    def _image(self, data: bytes, suffix: str, text: str) -> Output:
        return Output("image", _clipped(text, 300), self._file(data, suffix))

    def _file(self, data: bytes, suffix: str) -> str:
        url = f"read/saved/{fingerprint(data)}.{suffix}"
        write_files({url: data}, self._site)
        return url


def _clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]}\n… and {len(text) - limit:,} more characters in the live notebook."
