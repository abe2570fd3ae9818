import os
import sys

import pytest

from looplab_site.bundles import runtime, tools
from looplab_site.errors import BuildError
from looplab_site.progress import silent


@pytest.fixture
def only_on_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    tools.node.cache_clear()
    yield tmp_path
    tools.node.cache_clear()


def test_missing_node_says_where_to_get_it(only_on_path):
    with pytest.raises(BuildError, match=r"`node` was not found.*20\.19.*nodejs\.org"):
        tools.node()


@pytest.mark.skipif(sys.platform == "win32", reason="uses a shell script")
def test_old_node_is_named(only_on_path):
    (only_on_path / "node").write_text("#!/bin/sh\necho v20.9.0\n")
    (only_on_path / "node").chmod(0o755)
    with pytest.raises(BuildError, match="v20.9.0 is too old"):
        tools.node()


def test_a_failed_download_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(BuildError, match=r"(?s)Could not download.*asttokens.*your connection"):
        runtime.browser_wheels(silent)
