import base64
import hashlib
import json

import pytest

from looplab_site.files import content
from looplab_site.site.offline import with_offline_copy

FILES = {"course.json": b'{"title": "T"}', "index.html": b"home", "files/caf\xe9 #1?.csv": b"1,2"}


@pytest.fixture
def workers(tmp_path):
    for name in ("service-worker.js", "offline-worker.js"):
        (tmp_path / name).write_text(f"// {name}")
    return tmp_path


def listed(site):
    first_line = content(site["offline-worker.js"]).decode().split("\n")[0]
    return json.loads(first_line.removeprefix("const LOOPLAB_FILES = ").removesuffix(";"))


def test_the_worker_lists_each_file_by_its_address_with_the_hash_of_what_is_served(workers):
    site = with_offline_copy(FILES, workers)
    assert list(listed(site)) == ["course.json", "files/caf%C3%A9%20%231%3F.csv", "index.html"]
    digest = base64.b64encode(hashlib.sha256(site["course.json"]).digest()).decode()
    assert listed(site)["course.json"] == [f"sha256-{digest}", len(site["course.json"])]


def test_a_build_is_new_exactly_when_a_file_is(workers):
    def version(files):
        site = with_offline_copy(files, workers)
        return json.loads(site["course.json"])["build"], site["offline-worker.js"]

    before = version(FILES)
    assert version(dict(reversed(FILES.items()))) == before
    for name in FILES:
        build, worker = version({**FILES, name: FILES[name] + b" "})
        assert build != before[0]
        assert worker != before[1]
