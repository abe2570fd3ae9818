"""Small wheels, and a package index on loopback that serves them."""

import hashlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from looplab.packages.pyodide_lock import canonical_name
from looplab_site.bundles.packs import zip_bytes
from tests.browser.harness.servers import running


def wheel(name, version="1.0", requires=(), source="", tag="py3-none-any"):
    """{file name: bytes} for a wheel with one module, named as the distribution is."""
    module = name.replace("-", "_")
    info = f"{module}-{version}.dist-info"
    headers = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    files = {
        f"{module}/__init__.py": f"VERSION = {version!r}\n{source}",
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *headers, ""]),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/licenses/LICENSE": f"The licence of {name}.",
        f"{info}/RECORD": "",
    }
    data = zip_bytes({path: text.encode() for path, text in files.items()})
    return {f"{module}-{version}-{tag}.whl": data}


def lock_entry(built, depends=(), install_dir="site"):
    """What Pyodide's lock file would say of a wheel or library."""
    [(file, data)] = built.items()
    name, version = file.removesuffix(".zip").split("-")[:2]
    entry = {"name": name, "version": version, "file_name": file, "depends": list(depends)}
    entry |= {"install_dir": install_dir, "sha256": hashlib.sha256(data).hexdigest()}
    return {canonical_name(name): entry}


@contextmanager
def serve_index(on_pypi, in_distribution=None):
    """Yields a server with `.index` (PEP 503), `.distribution`, `.files` and the paths `.seen`."""
    files = {f"/files/{name}": data for name, data in on_pypi.items()}
    files |= {f"/pyodide/{name}": data for name, data in (in_distribution or {}).items()}

    def page(project):
        names = [name for name in on_pypi if canonical_name(name.split("-")[0]) == project]
        return "".join(f'<a href="{root}/files/{name}">{name}</a>' for name in names).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.seen.append(self.path)
            is_page = self.path.startswith("/simple/")
            body = page(self.path.split("/")[2]) if is_page else files.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html" if is_page else "application/zip")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *details):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    root = f"http://127.0.0.1:{server.server_port}"
    server.index, server.distribution = f"{root}/simple", f"{root}/pyodide/"
    server.files, server.seen = files, []
    with running(server):
        yield server
