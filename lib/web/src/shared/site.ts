/** Where the site lives and what it holds, for static pages and the notebook alike. */

export interface Exercise {
  name: string;
  optional: boolean;
}

/** A file that a lesson's cells open by `name`. */
export interface DataFile {
  name: string;
  url: string;
  hash: string;
}

/** `page`, `notebook` and `file` are relative to the site's root. */
export interface Lesson {
  id: string;
  title: string;
  page: string;
  notebook: string;
  file: string;
  part: string;
  summary: string;
  minutes: number;
  /** A tag such as `es`. */
  language?: string;
  hash: string;
  files: DataFile[];
  exercises: Exercise[];
}

/** The contents of course.json. */
export interface Course {
  version: 1;
  title: string;
  solutions: boolean;
  default_model: { base_url: string; model: string } | null;
  tab_models?: unknown[];
  /** Changes whenever any file of the site does. */
  build: string;
  offline_bytes: number;
  lessons: Lesson[];
  projects: Lesson[];
  routes?: { title: string; lessons: string[] }[];
}

/** The site's root, ending in a slash. Pages declare it; the notebook is at app/notebooks/. */
export function siteRoot(): URL {
  const declared = document.querySelector<HTMLMetaElement>('meta[name="looplab-root"]');
  return new URL(declared ? declared.content || './' : '../../', location.href);
}

export function siteUrl(path: string): string {
  return new URL(path, siteRoot()).href;
}

/** Fetches one of the site's files, and throws unless the server has it. */
export async function fetchFromSite(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(new URL(path, siteRoot()), init);
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${path}.`);
  return response;
}

/** A storage name that keeps two courses on one origin apart. */
export function storageName(part: string): string {
  return `looplab:${siteRoot().pathname}:${part}`;
}

let course: Promise<Course> | undefined;

/** Fetches course.json once a page. A failure is not remembered, so a later call tries again. */
export function loadCourse(): Promise<Course> {
  course ??= fetchCourse().catch((error: unknown) => {
    course = undefined;
    throw error;
  });
  return course;
}

/** Whether the site is still the one that this page loaded. With no network, it counts as that. */
export function isLatestBuild(): Promise<boolean> {
  const both = Promise.all([loadCourse(), fetchCourse()]);
  return both.then(([loaded, served]) => loaded.build === served.build).catch(() => true);
}

/** A lesson or a project, by its id. */
export function lessonWithId(course: Course | null, id: unknown): Lesson | undefined {
  return course?.lessons.concat(course.projects).find((lesson) => lesson.id === id);
}

/** The lesson or project that is saved under this path. */
export function lessonAt(course: Course | null, path: string): Lesson | undefined {
  return path.endsWith('.ipynb') ? lessonWithId(course, path.replace(/\.ipynb$/, '')) : undefined;
}

async function fetchCourse(): Promise<Course> {
  // Always ask the server, or an instructor's update would wait for the HTTP cache to expire.
  const response = await fetchFromSite('course.json', { cache: 'no-cache' });
  return (await response.json()) as Course;
}
