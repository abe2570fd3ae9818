"""Files as students hand them in."""

import io
import json
import zipfile
from pathlib import Path

from looplab_site.files import write_files

# Downloaded from the first release's site: lesson 0 solved, and a wrong answer in lesson 1.
RELEASED = Path(__file__).parent / "released"


def notebook(lesson, *sources):
    cells = [{"cell_type": "code", "metadata": {}, "source": source} for source in sources]
    return {"nbformat": 4, "metadata": {"looplab": {"id": lesson}}, "cells": cells}


def backup(*notebooks, created="2027-01-15T09:30:00.000Z", items=()):
    saved = [
        {"path": f"{each['metadata']['looplab']['id']}.ipynb", "type": "notebook", "content": each}
        for each in notebooks
    ]
    return {"format": "looplab-backup", "version": 1, "created": created, "items": [*saved, *items]}


def hand_in(student, *notebooks, **options):
    inside = backup(*notebooks, **options)
    return {"format": "looplab-hand-in", "version": 1, "student": student, "backup": inside}


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def write_folder(folder, files):
    write_files({name: as_bytes(content) for name, content in files.items()}, folder)
    return folder
