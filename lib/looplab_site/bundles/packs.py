"""Writes the packs that web/src/boot/packs.ts reads. Equal files give equal bytes."""

import io
import itertools
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping

import zstandard

from looplab_site.cache import fingerprint

Files = Mapping[str, bytes]

# Reading a deferred file waits for its whole pack, so each is a short download.
DEFERRED_PACK_BYTES = 300_000


def zip_bytes(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, compression)
    return buffer.getvalue()


def hashed_name(stem: str, data: bytes, suffix: str) -> str:
    """A name that changes with the content, so that the file may be cached for ever."""
    return f"{stem}.{fingerprint(data)}{suffix}"


def startup_pack(stem: str, files: Files) -> tuple[str, bytes]:
    """Compressed as a whole with Zstandard, which is a fifth smaller than gzip on bytecode."""
    data = zstandard.compress(zip_bytes(files, zipfile.ZIP_STORED), level=19)
    # Not ".zst": some hosts would undo the compression, and others would not.
    return hashed_name(stem, data, ".bin"), data


def split_into_packs(stem: str, now: Files, later: Files) -> dict[str, bytes]:
    """One start-up pack, which holds `now` and lists `later`, and the deferred packs."""
    packs, index = {}, {}
    for group in _groups(later):
        data = zip_bytes(group)
        name = hashed_name("deferred/files", data, ".bin")
        packs[name] = data
        index[name] = {path: len(content) for path, content in group.items()}
    listing = json.dumps(index, separators=(",", ":")).encode()
    name, data = startup_pack(stem, {**now, "deferred.json": listing})
    return {name: data, **packs}


def _groups(files: Files) -> Iterator[Files]:
    """Neighbouring files stay together, as they are usually imported together."""
    names = sorted(files)
    ends = itertools.accumulate(len(zlib.compress(files[name], 1)) for name in names)
    placed = zip(names, ends, strict=True)
    for _, group in itertools.groupby(placed, lambda pair: pair[1] // DEFERRED_PACK_BYTES):
        yield {name: files[name] for name, _ in group}
