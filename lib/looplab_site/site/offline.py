"""The site's two service workers, and the list of files that an offline copy keeps."""

import base64
import hashlib
import json
from pathlib import Path
from urllib.parse import quote

from looplab_site.cache import fingerprint
from looplab_site.files import SiteFiles, content

# What browsers leave as it is in the path of an address.
UNESCAPED = "/@!$&'()*+,;=:[]"


def with_offline_copy(files: SiteFiles, workers: Path) -> SiteFiles:
    """`files` and the workers, with this build's name and size added to course.json."""
    listed = {quote(name, UNESCAPED): _entry(content(source)) for name, source in files.items()}
    build = fingerprint(json.dumps(listed, sort_keys=True))
    size = sum(size for _, size in listed.values())
    course = json.loads(content(files["course.json"]))
    described = json.dumps({**course, "build": build, "offline_bytes": size}, indent=1).encode()
    listed["course.json"] = _entry(described)
    # The list is part of the script, so that browsers see each new version as a new worker.
    listing = f"const LOOPLAB_FILES = {json.dumps(listed, sort_keys=True)};\n".encode()
    return {
        **files,
        "course.json": described,
        "service-worker.js": workers / "service-worker.js",
        "offline-worker.js": listing + (workers / "offline-worker.js").read_bytes(),
    }


def _entry(data: bytes) -> tuple[str, int]:
    return f"sha256-{base64.b64encode(hashlib.sha256(data).digest()).decode()}", len(data)
