// @vitest-environment node
/** On real Pyodide, as the watcher rests on what its file system and SQLite do. */

import { loadPyodide } from 'pyodide';
import { beforeEach, expect, it, vi } from 'vitest';

import { FileWatcher, type WatchedFileSystem } from '../../src/boot/file-watcher';
import { FOLDER, type Content, type SaveFiles } from '../../src/shared/file-changes';

vi.setConfig({ testTimeout: 60_000 });

const pyodide = await loadPyodide();
const run = (code: string): unknown => pyodide.runPython(code);

run(`
import base64, json, os, shutil, sqlite3, tempfile
from pathlib import Path
INSERT = "INSERT INTO notes VALUES ('kept')"

def rows_after_a_reload(stored):
    folder = Path(tempfile.mkdtemp())
    for name, content in json.loads(stored).items():
        (folder / name).write_bytes(base64.b64decode(content))
    db = sqlite3.connect(folder / "shop.db")
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return db.execute("SELECT count(*) FROM notes").fetchone()[0]
`);

let watcher: FileWatcher;
let posted: SaveFiles[];
let folders = 0;

function stored(): Record<string, Content> {
  const latest = new Map(posted.flatMap(({ changes }) => changes));
  return Object.fromEntries([...latest].filter(([, content]) => content !== null));
}

const storedRows = () => run(`rows_after_a_reload(${JSON.stringify(JSON.stringify(stored()))})`);
const openShop = (then: string) =>
  run(`db = sqlite3.connect("shop.db"); db.execute("CREATE TABLE notes (text)")\n${then}`);

beforeEach(() => {
  const root = `/drive${++folders}`;
  run(`os.mkdir("${root}"); os.chdir("${root}")`);
  const messages: SaveFiles[] = (posted = []);
  watcher = new FileWatcher(pyodide.FS as WatchedFileSystem);
  watcher.channel = { postMessage: (text: string) => messages.push(JSON.parse(text) as SaveFiles) };
  watcher.watch('files', root);
});

it('posts a file as it is closed, byte for byte, however quick the rewrite', () => {
  run(`for text in [b"one", b"two", b"\\xff\\r\\n"]: Path("é.bin").write_bytes(text)`);
  expect(stored()).toEqual({ 'é.bin': btoa('\xff\r\n') });
});

it('follows folders, renames, deletions and truncation', () => {
  run(`
os.makedirs("a/b"); os.mkdir("gone")
for name in ["a/b/c", "gone/d", "cut", "cut-journal"]: Path(name).write_text("text")
os.rename("a", "z"); shutil.rmtree("gone"); os.truncate("cut", 1); Path("empty").touch()`);
  watcher.flush();
  expect(stored()).toEqual({
    z: FOLDER,
    'z/b': FOLDER,
    'z/b/c': btoa('text'),
    cut: btoa('t'),
    'cut-journal': btoa('text'),
    empty: '',
  });
});

it.each([
  'db.execute(INSERT); db.commit()',
  'with db: db.executemany(INSERT, [()])',
  "db.isolation_level = None; db.execute(INSERT + ' RETURNING text').fetchall()",
  "db.executescript(f'{INSERT}; BEGIN; {INSERT}')",
  "db.executescript(f'PRAGMA synchronous = OFF; {INSERT}; BEGIN; {INSERT}')",
  "db.executescript(f'PRAGMA journal_mode = TRUNCATE; {INSERT}')",
  "db.executescript(f'PRAGMA journal_mode = PERSIST; {INSERT}')",
])('posts a commit at once, and nothing uncommitted: %s', (commit) => {
  openShop(commit);
  expect(storedRows()).toBe(1);
  watcher.flush();
  expect(Object.keys(stored())).toEqual(['shop.db']);
  expect(storedRows()).toBe(1);
});

it.each(['WAL', 'MEMORY', 'OFF'])('has a commit by the end of the cell in mode %s', (mode) => {
  openShop(`db.executescript(f"PRAGMA journal_mode = ${mode}; {INSERT}; BEGIN; {INSERT}")`);
  watcher.flush();
  expect(storedRows()).toBe(1);
});

it('holds back a database that an open transaction has spilled into', () => {
  openShop(`db.execute("PRAGMA cache_size = 2"); db.executemany(INSERT, [()] * 20000)`);
  expect(run('os.path.getsize("shop.db")')).toBeGreaterThan(100_000);
  watcher.flush();
  expect(storedRows()).toBe(0);
  run('db.commit()');
  expect(storedRows()).toBe(20000);
});

it('thins a flood of large commits, and keeps the last', () => {
  vi.spyOn(Date, 'now').mockReturnValue(Date.now());
  openShop(`
db.execute("CREATE TABLE ballast AS SELECT zeroblob(2000000)")
for _ in range(30): db.executescript(INSERT)`);
  watcher.flush();
  vi.restoreAllMocks();
  expect(posted.length).toBeLessThan(10);
  expect(storedRows()).toBe(30);
});

it('does not post back what came from storage, or what is only read', () => {
  watcher.pause();
  openShop('');
  watcher.resume();
  run(`sqlite3.connect("shop.db").execute("SELECT * FROM notes").fetchall()`);
  watcher.flush();
  expect(posted).toEqual([]);
});

it('names a file over the limit without sending it', () => {
  run(`Path("big").touch(); os.truncate("big", 50_000_001)`);
  watcher.flush();
  expect(posted).toMatchObject([{ changes: [], tooLarge: ['big'] }]);
});

it('notices a file written outside the folder, unless it is temporary or hidden', () => {
  run(`for name in ["/tmp/a", "~/.config", "~/mine"]: Path(name).expanduser().write_text("x")`);
  expect([watcher.takeStray(), watcher.takeStray()]).toEqual(['/home/pyodide/mine', '']);
});
