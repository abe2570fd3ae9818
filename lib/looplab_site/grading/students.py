"""Works out whose each file is, and which of a student's notebooks count."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath

from .scheme import Scheme
from .uploads import UnreadableFile, Upload, unpacked
from .work import Notebook, Work, read_work

# `Ada Byron_417_assignsubmission_file`, as a folder or before a file's name. Moodle turns the
# underscores in a name into spaces, so no file name that a student picks can shift the match.
_MOODLE = re.compile(r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_")
# `byronada_LATE_417_9001_FILE`, where 9001 numbers the upload, or `anon_Xy3Zk_9001_FILE`.
_CANVAS_UPLOAD = r"_(?:(?P<upload>\d+)_|(?:text|link)\.html$)"
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>\w{5})" + _CANVAS_UPLOAD)
_CANVAS = re.compile(r"(?P<name>[^\s.A-Z-]+?)_(?P<late>LATE_)?(?P<id>\d+)" + _CANVAS_UPLOAD)
_MOST_NOTES = 10


@dataclass
class Student:
    name: str
    # Moodle's participant number or Canvas's user id.
    platform_id: str = ""
    typed_name: str = ""
    late: bool = False
    saved: datetime | None = None
    files: list[str] = field(default_factory=list)
    # By lesson id.
    notebooks: dict[str, Notebook] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _File:
    upload: Upload
    work: Work

    @property
    def age(self) -> tuple[object, ...]:
        """Sorts the newest last. The date inside a file outlives copying, so it comes first."""
        created = self.work.created.timestamp() if self.work.created else 0
        number = _platform_fields(self.upload).get("upload") or 0
        return (created, int(number), self.upload.modified, len(self.upload.name), self.upload.name)


def gather_students(uploads: list[Upload], scheme: Scheme, from_zip: bool) -> list[Student]:
    groups: dict[tuple[str, str], list[Upload]] = defaultdict(list)
    for upload in sorted(_unwrapped(uploads, from_zip), key=lambda upload: upload.path):
        fields = _platform_fields(upload)
        groups[fields.get("name") or "", fields.get("id") or upload.path[0]].append(upload)
    on_platform, loose = [], []
    for (name, key), owned in groups.items():
        files = [file for upload in owned for file in _read(upload)]
        if name:
            student = _student(name, files, scheme)
            student.platform_id = _platform_fields(owned[0]).get("id") or ""
            student.late = any(_platform_fields(upload).get("late") for upload in owned)
            on_platform.append(student)
        else:
            label = key if len(owned[0].path) > 1 else PurePosixPath(key).stem
            loose += _by_typed_name(label, files, scheme)
    students = on_platform + _without_repeats(loose)
    return sorted(students, key=lambda student: (student.name.casefold(), student.platform_id))


def _platform_fields(upload: Upload) -> dict[str, str | None]:
    """Only the outermost name counts, since the student chose everything inside it."""
    patterns = (_MOODLE, _CANVAS_ANONYMOUS, _CANVAS)
    return next((m.groupdict() for p in patterns if (m := p.match(upload.path[0]))), {})


def _unwrapped(uploads: list[Upload], from_zip: bool) -> list[Upload]:
    """Without the folder that zipping or unzipping put around everything."""
    if len({upload.path[0] for upload in uploads}) != 1 or _platform_fields(uploads[0]):
        return uploads
    if len(uploads) == 1 and uploads[0].is_zip and not from_zip:  # the export, left in a folder
        with suppress(UnreadableFile):
            uploads, from_zip = unpacked(uploads[0]), True
    inside = [replace(upload, path=upload.path[1:]) for upload in uploads]
    if not all(upload.path for upload in inside):
        return uploads
    if from_zip or any(len(upload.path) > 1 or _platform_fields(upload) for upload in inside):
        return _unwrapped(inside, from_zip=False)
    return uploads


def _read(upload: Upload, in_zip: bool = False) -> Iterator[_File]:
    try:
        if not upload.is_zip:
            yield _File(upload, read_work(upload.read(), upload.path[-1]))
        elif in_zip:
            raise UnreadableFile("is a zip inside a zip, which is not opened")
        else:
            for each in unpacked(upload):
                yield from _read(each, in_zip=True)
    except UnreadableFile as error:
        yield _File(upload, Work((), faults=(str(error),)))


def _by_typed_name(label: str, files: list[_File], scheme: Scheme) -> list[Student]:
    """A folder or a zip is one student's, unless it holds hand-ins under several names."""
    names = {file.work.typed_name.casefold() for file in files} - {""}
    if len(names) <= 1:
        student = _student(label, files, scheme)
        in_folder = len(files[0].upload.path) > 1
        return [student if in_folder else replace(student, name=student.typed_name or label)]
    apart = ((PurePosixPath(file.upload.path[-1]).stem, file) for file in files)
    return [_student(file.work.typed_name or stem, [file], scheme) for stem, file in apart]


def _student(name: str, files: list[_File], scheme: Scheme) -> Student:
    student = Student(name, files=[file.upload.name for file in files])
    used: dict[str, _File] = {}
    doubled: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.age, reverse=True):
        label, work = file.upload.path[-1], file.work
        student.typed_name = student.typed_name or work.typed_name
        student.saved = student.saved or work.created
        student.notes += [f"{label} {fault}." for fault in work.faults]
        found = [(lesson.id, n) for n in work.notebooks if (lesson := scheme.lesson_of(n))]
        if not found and not work.faults:
            student.notes.append(f"{label} holds none of the lessons that are marked.")
        for lesson_id, notebook in found:
            if lesson_id in used:
                doubled[used[lesson_id].upload.path[-1], label].append(lesson_id)
            else:
                used[lesson_id], student.notebooks[lesson_id] = file, notebook
    for (kept, other), lessons in doubled.items():
        student.notes.append(
            f"Handed in twice: {', '.join(lessons)}. Marked from {kept}, not from {other}."
        )
    if (more := len(student.notes) - _MOST_NOTES) > 1:
        student.notes[_MOST_NOTES:] = [f"And {more} more notes like these."]
    return student


def _without_repeats(students: list[Student]) -> list[Student]:
    """Anyone can type any name, so files that share one are joined only if their code is equal."""
    by_name: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        namesakes = by_name[student.name.casefold()]
        same = next(
            (s for s in namesakes if s.notebooks and s.notebooks == student.notebooks), None
        )
        if same:
            same.notes.append(f"Handed in twice: {student.files[0]} holds the same code.")
            same.files += student.files
        else:
            namesakes.append(student)
    for namesakes in by_name.values():
        for student in namesakes if len(namesakes) > 1 else ():
            student.notes.append(
                f"{len(namesakes)} rows have this name, with different work. "
                f"This one is from {student.files[0]}."
            )
    return [student for namesakes in by_name.values() for student in namesakes]
