import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from looplab_site.errors import BuildError
from looplab_site.files import write_files
from looplab_site.serve import make_server
from tests.browser.harness import running

FILES = {
    "index.html": "home",
    "read/é b.html": "lesson",
    "app/index.html": "app",
    "app/runtime/python.wasm": "wasm",
    ".git/config": "private",
}


@pytest.fixture
def server(tmp_path):
    write_files({name: text.encode() for name, text in FILES.items()}, tmp_path / "site")
    (tmp_path / "beside.txt").write_text("private")
    with running(make_server(tmp_path / "site", "127.0.0.1", 0)) as started:
        yield started


def get(server, path, **headers):
    with closing(HTTPConnection("127.0.0.1", server.server_port)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_pages_are_found_by_folder_and_by_escaped_name(server):
    assert get(server, "/")[2] == b"home"
    assert get(server, "/read/%C3%A9%20b.html?x=1")[2] == b"lesson"
    status, headers, _ = get(server, "/app?x=1")
    assert (status, headers["Location"]) == (301, "/app/?x=1")


def test_the_runtime_is_typed_compressed_and_kept(server):
    _, headers, body = get(server, "/app/runtime/python.wasm", **{"Accept-Encoding": "gzip"})
    assert headers["Content-Type"] == "application/wasm"
    assert "immutable" in headers["Cache-Control"]
    assert gzip.decompress(body) == b"wasm"


def test_a_class_that_arrives_together_has_each_file_compressed_once(server, monkeypatch):
    compressed, compress = [], gzip.compress

    def slowly(data, **options):
        compressed.append(data)
        time.sleep(0.2)
        return compress(data, **options)

    def download(_):
        return get(server, "/app/runtime/python.wasm", **{"Accept-Encoding": "gzip"})[2]

    monkeypatch.setattr(gzip, "compress", slowly)
    with ThreadPoolExecutor(20) as browsers:
        bodies = list(browsers.map(download, range(20)))
    assert list(map(gzip.decompress, bodies)) == [b"wasm"] * 20
    assert compressed == [b"wasm"]


def test_a_page_is_sent_again_only_once_it_has_changed(server, tmp_path):
    _, headers, _ = get(server, "/")
    assert headers["Cache-Control"] == "no-cache"
    known = {"If-None-Match": headers["ETag"]}
    assert get(server, "/", **known)[0] == 304
    (tmp_path / "site" / "index.html").write_text("edited")
    assert get(server, "/", **known)[2] == b"edited"


@pytest.mark.parametrize(
    "path", ["/read/", "/.git/config", "/../beside.txt", "/%2e%2e/beside.txt", "/%00", "/a" * 900]
)
def test_nothing_but_the_site_is_served(server, path):
    assert get(server, path)[0] == 404


def test_a_busy_port_names_the_option(server, tmp_path):
    with pytest.raises(BuildError, match="in use.*--port"):
        make_server(tmp_path, "127.0.0.1", server.server_port)
