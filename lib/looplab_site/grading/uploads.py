"""Lists the files in a folder or a zip of submissions. Nothing is ever unpacked to disk."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from looplab_site.errors import BuildError

# As for Restore, so that any backup which the site takes can be marked.
MAX_MEGABYTES = 200
MAX_FILES = 20_000
MAX_FILES_IN_STUDENTS_ZIP = 500

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


class UnreadableFile(Exception):
    """Its message goes on from the file's name, as in "is empty"."""


@dataclass(frozen=True)
class Upload:
    path: tuple[str, ...]
    size: int
    # From the year down to the second.
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    def read(self) -> bytes:
        if self.size > MAX_MEGABYTES * 10**6:
            raise UnreadableFile(f"is over {MAX_MEGABYTES} MB, the limit")
        try:
            with self.open() as file:
                return file.read(self.size)
        except (OSError, *_ZIP_ERRORS) as error:
            encrypted = "encrypted" in str(error)
            why = "needs a password" if encrypted else f"cannot be read ({error})"
            raise UnreadableFile(why) from error


@contextmanager
def open_uploads(source: Path, leaving_out: Path | None = None) -> Iterator[list[Upload]]:
    """Every file in `source`, which is a folder, a zip or one student's file."""
    if source.is_dir():
        yield _in_folder(source, leaving_out)
    elif not source.is_file():
        raise BuildError(f"There is no folder or file {source}.")
    elif source.suffix.lower() != ".zip":
        yield [_on_disk(source.resolve(), (source.name,))]
    else:
        try:
            archive = _open_zip(source)
        except UnreadableFile as error:
            raise BuildError(f"{source} {error}. Download it again.") from error
        with archive:
            _refuse_too_many(len(archive.infolist()), source)
            yield _in_zip(archive)


def unpacked(upload: Upload) -> list[Upload]:
    """The files in a zip that a student made, named as if the zip were a folder."""
    inside = _in_zip(_open_zip(io.BytesIO(upload.read())))
    if len(inside) > MAX_FILES_IN_STUDENTS_ZIP:
        raise UnreadableFile(f"holds over {MAX_FILES_IN_STUDENTS_ZIP} files, the limit")
    if sum(each.size for each in inside) > MAX_MEGABYTES * 10**6:
        raise UnreadableFile(f"unpacks to over {MAX_MEGABYTES} MB, the limit")
    if not inside:
        raise UnreadableFile("is empty")
    return [replace(each, path=upload.path + each.path) for each in inside]


def _in_folder(folder: Path, leaving_out: Path | None) -> list[Upload]:
    folder, uploads = folder.resolve(), []
    results = leaving_out.resolve() if leaving_out else None
    for path in folder.rglob("*"):
        parts = path.relative_to(folder).parts
        ours = results in path.parents and results not in folder.parents
        if (path.is_symlink() or path.is_file()) and not ours and not _is_clutter(parts):
            uploads.append(_on_disk(path, parts))
            _refuse_too_many(len(uploads), folder)
    return uploads


def _on_disk(path: Path, parts: tuple[str, ...]) -> Upload:
    def open_file() -> IO[bytes]:
        # A link in an archive that a student made could point at any of the instructor's files.
        if path.is_symlink():
            raise UnreadableFile("is a link, and links are not followed")
        return path.open("rb")

    status = path.lstat()
    modified = datetime.fromtimestamp(status.st_mtime).timetuple()[:6]
    return Upload(tuple(map(plain_text, parts)), status.st_size, modified, open_file)


def _open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        try:
            # macOS and others write names in UTF-8 without setting the flag that says so.
            return zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(file)
    except (OSError, *_ZIP_ERRORS) as error:
        raise UnreadableFile("is not a whole zip file") from error


def _in_zip(archive: zipfile.ZipFile) -> list[Upload]:
    uploads = []
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        parts = tuple(plain_text(part) for part in name.split("/") if part not in ("", "."))
        if parts and not name.endswith("/") and not _is_clutter(parts):
            opener = partial(_open_entry, archive, entry)
            uploads.append(Upload(parts, entry.file_size, entry.date_time, opener))
    return uploads


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile unpacks the other methods without a bound, whatever size the entry claims.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile("is packed by a method other than a zip's usual one, Deflate")
    return archive.open(entry)


def _is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") or part in _CLUTTER for part in parts)


def _refuse_too_many(count: int, source: Path) -> None:
    if count > MAX_FILES:
        raise BuildError(f"{source} holds over {MAX_FILES:,} files, the limit.")


def plain_text(text: str) -> str:
    """One line in one Unicode spelling, with nothing that a terminal or a file would act on."""
    kept = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())
