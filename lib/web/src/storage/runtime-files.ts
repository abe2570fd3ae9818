/** Finds files of the Python runtime that a filter blocks or a server sends with the wrong type. */

import type { StartupFiles } from '../boot/prefetch';
import { siteRoot } from '../shared/site';
import { baseName } from './paths';

const PATIENCE_MS = 30_000;

/** Browsers refuse these two kinds of file under any other type. */
const REQUIRED_TYPES: [RegExp, RegExp, string][] = [
  [/\.m?js$/, /^(text|application)\/(x-)?(java|ecma)script/, 'text/javascript'],
  [/\.wasm$/, /^application\/wasm/, 'application/wasm'],
];

class FileProblem extends Error {
  constructor(url: URL, what: string) {
    super(`${baseName(url.pathname)} ${what}.`);
  }
}

async function request(url: URL): Promise<Response> {
  // A GET, as filters often let a HEAD through. Callers drop the body that they do not need.
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(url, { signal, cache: 'no-store' }).catch(() => {
    throw new FileProblem(url, 'could not be fetched: the network is down, or a filter blocks it');
  });
  if (response.status === 404) throw new FileProblem(url, 'is missing from the server (404)');
  if (!response.ok) throw new FileProblem(url, `is blocked (status ${response.status})`);
  return response;
}

async function readJson<T>(url: URL): Promise<T> {
  return (await request(url)).json().catch(() => {
    throw new FileProblem(url, 'arrived damaged, or a filter replaced it');
  }) as Promise<T>;
}

async function checkFile(url: URL): Promise<void> {
  const response = await request(url);
  void response.body?.cancel();
  const type = (response.headers.get('Content-Type') ?? '').split(';')[0].toLowerCase();
  if (type === 'text/html') {
    throw new FileProblem(url, 'was replaced by a web page, as a filter or a login screen does');
  }
  for (const [name, accepted, wanted] of REQUIRED_TYPES) {
    if (name.test(url.pathname) && !accepted.test(type)) {
      throw new FileProblem(url, `is sent as ${type || 'no type'}, and must be ${wanted}`);
    }
  }
}

async function runtimeFiles(): Promise<URL[]> {
  const list = new URL('app/startup.json', siteRoot());
  const { runtime } = await readJson<StartupFiles>(list);
  return runtime.map((file) => new URL(file, list));
}

/** Each problem is a sentence that starts with the file's name. */
export async function findRuntimeProblems(): Promise<{ checked: number; problems: string[] }> {
  const sentence = (error: unknown): string =>
    error instanceof FileProblem ? error.message : "The site's list of Python's files is damaged.";
  try {
    const results = await Promise.allSettled((await runtimeFiles()).map(checkFile));
    const failed = results.filter((result) => result.status === 'rejected');
    return { checked: results.length, problems: failed.map(({ reason }) => sentence(reason)) };
  } catch (error) {
    return { checked: 0, problems: [sentence(error)] };
  }
}
