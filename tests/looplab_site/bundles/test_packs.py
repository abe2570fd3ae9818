import io
import json
import random
import zipfile

import zstandard

from looplab_site.bundles.packs import DEFERRED_PACK_BYTES, split_into_packs


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_every_file_is_in_the_pack_that_the_index_names():
    dice = random.Random(1)
    later = {f"package/{n}.py": dice.randbytes(dice.randrange(40_000)) for n in range(60)}
    packs = split_into_packs("python", {"now.pyc": b"code"}, later)
    assert packs == split_into_packs("python", {"now.pyc": b"code"}, dict(reversed(later.items())))

    first, *deferred = packs
    startup = unzip(zstandard.decompress(packs[first]))
    index = json.loads(startup.pop("deferred.json"))
    assert startup == {"now.pyc": b"code"}
    assert list(index) == deferred and len(deferred) > 2
    found = {}
    for name in deferred:
        files = unzip(packs[name])
        assert index[name] == {path: len(data) for path, data in files.items()}
        assert len(packs[name]) < DEFERRED_PACK_BYTES + 50_000
        found |= files
    assert found == later
