/** The models that a learner may download: the course's own list, or the built-in one. */

import { loadCourse, siteRoot } from '../../shared/site';
import { neededFiles } from '../layout';
import type { Device, Offer } from '../protocol';
import builtIn from './offers.json';

const HUB = 'https://huggingface.co';

/** A course's list replaces the built-in models of each kind that it has. */
export async function offers(device: Device): Promise<Offer[]> {
  const course = await loadCourse().catch(() => null);
  const own = (course?.tab_models ?? []) as Offer[];
  const rest = (builtIn as Offer[]).filter(({ kind }) => own.every((each) => each.kind !== kind));
  return [...own, ...rest].map((offer) => {
    const paths = offer.files.map(({ path }) => path);
    const needed = neededFiles(paths, offer.kind === 'chat' ? device : 'cpu');
    return { ...offer, files: offer.files.filter(({ path }) => needed.includes(path)) };
  });
}

export function sizeOf({ files }: Offer): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

export function addressOf({ repo, revision, folder }: Offer, path: string): URL {
  const escaped = path.split('/').map(encodeURIComponent).join('/');
  return repo
    ? new URL(`${HUB}/${repo}/resolve/${revision}/${escaped}`)
    : new URL(`${folder}/${escaped}`, siteRoot());
}

export function sourceOf({ repo, revision, folder }: Offer): { name: string; page?: string } {
  if (repo) return { name: `huggingface.co/${repo}`, page: `${HUB}/${repo}/tree/${revision}` };
  return { name: folder ? 'this site' : 'a folder on this computer' };
}
