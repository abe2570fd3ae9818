"""Slow build steps, each kept under a hash of its inputs. Safe when builds run at once."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from looplab_site.errors import BuildError
from looplab_site.files import read_sources

KEEP_NEWEST = 3
KEEP_SECONDS = 3600


def cache_folder() -> Path:
    """The folder named by LOOPLAB_CACHE, else the user's cache. It is safe to delete."""
    folder = Path(os.environ.get("LOOPLAB_CACHE") or user_cache_path("looplab")).resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BuildError(
            f"Could not make the cache folder {folder}: {error.strerror}. "
            "Set LOOPLAB_CACHE to a folder that you can write to."
        ) from error
    return folder


def fingerprint(*inputs: Path | str | bytes) -> str:
    """A short hash of texts, files and folders."""
    digest = hashlib.sha256()
    for item in inputs:
        for part in _parts(item):
            digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:16]


def _parts(item: Path | str | bytes) -> Iterator[bytes]:
    if not isinstance(item, Path):
        yield item.encode() if isinstance(item, str) else item
    elif item.is_dir():
        for name, data in read_sources(item).items():
            yield from (name.encode(), data)
    else:
        yield item.read_bytes()


def cached(step: str, key: str, make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills for this key. It appears whole or not at all."""
    home = cache_folder() / step
    home.mkdir(exist_ok=True)
    result = home / key
    if not result.is_dir():
        with FileLock(home / ".lock"):
            if not result.is_dir():
                with tempfile.TemporaryDirectory(dir=home, prefix="unfinished-") as scratch:
                    draft = Path(scratch, key)
                    draft.mkdir()
                    make(draft)
                    draft.rename(result)
                _prune(home)
    os.utime(result)
    return result


def _prune(home: Path) -> None:
    entries = sorted((p for p in home.iterdir() if p.is_dir()), key=lambda p: -p.stat().st_mtime)
    for entry in entries[KEEP_NEWEST:]:
        # A recently used entry may be in the hands of another build.
        if time.time() - entry.stat().st_mtime > KEEP_SECONDS:
            doomed = entry.rename(entry.with_name(f"old-{entry.name}"))
            shutil.rmtree(doomed, ignore_errors=True)
