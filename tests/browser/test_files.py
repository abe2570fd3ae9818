"""Python's working folder in a real kernel, with no service worker to help it."""

import pytest

from tests.browser.harness import Notebook
from tests.browser.harness.servers import serve_without_worker_or_jspi

WRITE = """
import os, sqlite3
os.makedirs("data/empty")
with open("/drive/data/thé.bin", "wb") as file:
    file.write(bytes(range(256)))
for name, mode in [("shop.db", "DELETE"), ("log.db", "WAL")]:
    globals()[mode] = db = sqlite3.connect(name)
    db.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE t AS SELECT 'kept'")
    db.execute("INSERT INTO t VALUES ('never committed')")
"""

READ = """
import os, sqlite3
print(os.getcwd(), os.listdir("data/empty"), open("data/thé.bin", "rb").read() == bytes(range(256)))
for name in ["shop.db", "log.db"]:
    print(*sqlite3.connect(name).execute("SELECT * FROM t"))
"""


@pytest.fixture(scope="module")
def book(site_folder, shared_visitor):
    with serve_without_worker_or_jspi(site_folder) as plain_http:
        yield Notebook(shared_visitor.new_page(), plain_http).open("00-start-here")


def test_files_and_plain_sqlite_survive_a_reload(book):
    assert book.run(WRITE).items == []
    book.command("docmanager:save")
    assert book.reload().run(READ).text == "/drive [] True\n('kept',)\n('kept',)\n"


def test_a_module_is_imported_as_soon_as_it_is_written(book):
    assert "ModuleNotFoundError" in book.run("import myagent").error
    write = "with open('myagent.py', 'w') as file: file.write('N = 1')"
    assert book.run(f"{write}\nimport myagent\nprint(myagent.N)").text == "1\n"
    assert "myagent.py has changed" in book.run("%%writefile myagent.py\nN = 2").text


def test_a_write_that_will_not_be_kept_is_named(book):
    assert "50 MB, the limit" in book.run("open('big', 'wb').truncate(50_000_001)").text
    assert book.run("import os\nos.remove('big')").items == []
    assert "will not be kept" in book.run("open('/home/pyodide/a', 'w').write('a')").text
