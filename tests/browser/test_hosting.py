"""The site behind other servers than the plain one that the rest of the tests use."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.browser.harness import Notebook, Site, serve_site
from tests.browser.harness.servers import PlainHandler

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
MIME_TYPES = Path("/etc/nginx/mime.types")
NGINX_CONFIG = """
daemon off;
master_process off;
pid {home}/pid;
events {{}}
http {{
    include {types};
    default_type application/octet-stream;
    access_log off;
    client_body_temp_path {home}; proxy_temp_path {home}; fastcgi_temp_path {home};
    uwsgi_temp_path {home}; scgi_temp_path {home};
    server {{
        listen 127.0.0.1:{port};
        location /courses/agents/ {{ alias {site}/; }}
    }}
}}
"""


@contextmanager
def nginx(folder, home):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    config = home / "nginx.conf"
    config.write_text(NGINX_CONFIG.format(home=home, types=MIME_TYPES, port=port, site=folder))
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", config]) as process:
        try:
            # nginx writes its process id once it is listening.
            while not (home / "pid").exists():
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.02)
            yield Site(folder, f"http://127.0.0.1:{port}/courses/agents/")
        finally:
            process.terminate()


class IsolatingHandler(PlainHandler):
    def end_headers(self):
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


def first_lesson_answers(page, site):
    notebook = Notebook(page, site).open("01-one-call")
    return "Tokyo" in "".join(output.text for output in notebook.run_all())


@pytest.mark.skipif(not (NGINX and MIME_TYPES.exists()), reason="needs Debian's nginx")
def test_behind_nginx_with_its_default_types(page, site_folder, tmp_path):
    with nginx(site_folder, tmp_path) as site:
        page.goto(site.url("app/"))
        page.wait_for_url(site.url("index.html"))
        assert page.get_by_role("link", name="The loop").count() > 0
        assert first_lesson_answers(page, site)


def test_at_the_root_of_a_host_that_isolates_its_pages(page, site_folder):
    with serve_site(site_folder, sub_path="/", handler=IsolatingHandler) as site:
        assert first_lesson_answers(page, site)
        [worker] = page.workers
        assert "/app/runtime/worker." in worker.url
        assert worker.evaluate("crossOriginIsolated")
        assert page.evaluate("crossOriginIsolated")

        with page.expect_worker() as restarted:
            notebook = Notebook(page, site).restart()
        assert restarted.value.url == worker.url
        assert notebook.run("print(6 * 7)").printed == "42\n"
