import json
import shutil
import zipapp
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import practice_model
from practice_model.api.command import main
from tests.lessons.at_home import practice_model_from
from tests.practice_model.api.wire import CHAT

QUESTION = {"role": "user", "content": "What is the capital of France?"}
BODY = json.dumps({"model": "m", "messages": [QUESTION]}).encode()


def request(port, method, body=None, headers=None, path=CHAT):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()


def test_a_page_on_another_origin_may_call_and_read_errors(port):
    status, headers, _ = request(port, "OPTIONS", headers={"Access-Control-Request-Headers": "x-a"})
    assert (status, headers["Access-Control-Allow-Headers"]) == (204, "x-a")
    status, headers, _ = request(port, "POST", b"{")
    assert (status, headers["Access-Control-Allow-Origin"]) == (400, "*")
    assert headers["Access-Control-Expose-Headers"].split(", ") == [
        f"X-Practice-{name}" for name in ("Reason", "Declined", "Suggestion", "Unfollowed")
    ]


def test_a_chunked_body(port):
    assert "Paris" in request(port, "POST", iter([BODY[:9], BODY[9:]]))[2]


def test_the_client_can_read_the_refusal_of_a_huge_body(port):
    status, _, text = request(port, "POST", b" " * 6_000_000)
    assert status == 413
    assert "4 MB" in text


def test_a_huge_body_is_refused_in_the_envelope_of_its_format(port):
    _, _, text = request(port, "POST", b" " * 6_000_000, path="/v1/messages")
    assert json.loads(text)["error"]["type"] == "request_too_large"


@pytest.mark.parametrize("length", ["-1", "many"])
def test_a_nonsense_length_is_refused(port, length):
    assert request(port, "POST", headers={"Content-Length": length})[0] == 400


def test_a_busy_port_is_explained(port):
    with pytest.raises(SystemExit, match="Choose another with --port"):
        main(["--port", str(port)])


def test_it_runs_from_one_zipped_file(tmp_path):
    source, archive = tmp_path / "source", tmp_path / "practice_model.pyz"
    shutil.copytree(Path(practice_model.__file__).parent, source / "practice_model")
    zipapp.create_archive(source, archive, main="practice_model.api.command:main")
    with practice_model_from(archive) as address:
        assert "Paris" in request(urlsplit(address).port, "POST", BODY)[2]
