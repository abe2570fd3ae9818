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
export function lessonWithId(course: Course | null | undefined, id: string): Lesson | undefined {
  return course?.lessons.concat(course.projects).find((lesson) => lesson.id === id);
}

async function fetchCourse(): Promise<Course> {
  const url = new URL('course.json', siteRoot());
  // Always ask the server, or an instructor's update would wait for the HTTP cache to expire.
  const response = await fetch(url, { cache: 'no-cache' });
  if (!response.ok) {
    throw new Error(`Could not load ${url.pathname}: the server answered ${response.status}.`);
  }
  return (await response.json()) as Course;
}
