"""Writes a site into a folder, touching no file that an earlier build did not write."""

import contextlib
import json
import tempfile
from pathlib import Path

from filelock import FileLock

from looplab_site.cache import cache_folder, fingerprint
from looplab_site.errors import BuildError
from looplab_site.files import SiteFiles, content, read_json

RECORD = ".looplab-site.json"
STAGING = ".looplab-unfinished-"
# A folder with only these counts as empty: they belong to git, a host or a file browser.
IGNORED = {".git", ".gitkeep", "CNAME", ".DS_Store", "Thumbs.db", "desktop.ini"}


def require_site_folder(out: Path) -> None:
    """Raises unless `out` is missing, empty, or a site that Looplab built."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file. Give --out a folder.")
    if out.is_dir() and not (out / RECORD).is_file():
        names = (path.name for path in out.iterdir())
        others = sorted(n for n in names if n not in IGNORED and not n.startswith(STAGING))
        if others:
            raise BuildError(
                f"{out} holds files that Looplab did not write, such as {others[0]}, so it was "
                "left alone. Give --out a new or empty folder."
            )


def publish(files: SiteFiles, out: Path) -> None:
    with FileLock(cache_folder() / f"site-{fingerprint(str(out.resolve()))}.lock"):
        require_site_folder(out)
        try:
            out.mkdir(parents=True, exist_ok=True)
            before = _recorded(out)
            _write_changes(files, out, before)
            _remove(before - files.keys(), out)
            (out / RECORD).write_bytes(_record(set(files)))
        except OSError as error:
            raise BuildError(
                f"Could not write the site to {out}: {error.strerror}. "
                "Check that the disk has room and that you may write there."
            ) from error


def _record(names: set[str]) -> bytes:
    return json.dumps({"version": 1, "files": sorted(names)}, indent=0).encode()


def _recorded(out: Path) -> set[str]:
    try:
        names = set(read_json(out / RECORD)["files"])
        return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()


def _write_changes(files: SiteFiles, out: Path, before: set[str]) -> None:
    """Everything is on the disk before the first file is replaced, so a full disk does no harm.

    A file that has not changed keeps its date, and so stays in browsers' caches.
    """
    with tempfile.TemporaryDirectory(dir=out, prefix=STAGING) as staging:
        moves = []
        everything = {RECORD: _record(before | files.keys()), **files}
        for number, (name, source) in enumerate(everything.items()):
            data, target = content(source), out / name
            if not (target.is_file() and target.read_bytes() == data):
                staged = Path(staging, str(number))
                staged.write_bytes(data)
                moves.append((staged, target))
        # Pages go last, so that none is served before the files that it names.
        for staged, target in sorted(moves, key=lambda move: move[1].suffix == ".html"):
            target.parent.mkdir(parents=True, exist_ok=True)
            staged.replace(target)


def _remove(names: set[str], out: Path) -> None:
    for name in names:
        (out / name).unlink(missing_ok=True)
        for folder in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):
                (out / folder).rmdir()
