/** Line icons on a 16 px grid. */

import { svg } from '../ui/dom';

const PATHS = {
  home: 'M2.5 7.5 8 2.5l5.5 5v6h-4v-3.5h-3v3.5h-4z',
  previous: 'M10 3 5 8l5 5',
  next: 'm6 3 5 5-5 5',
  run: 'M4.5 3v10l8.5-5z',
  runAll: 'M2 3.5v9L7.5 8zM9 3.5v9L14.5 8z',
  stop: 'M4 4h8v8H4z',
  restart: 'M13 8a5 5 0 1 1-1.7-3.75M12 1.5V5H8.5',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  check: 'm3 8.5 3.5 3.5L13 4.5',
};

export type IconName = keyof typeof PATHS;

const FILLED: IconName[] = ['run', 'runAll', 'stop'];

export function icon(name: IconName): SVGElement {
  const fill = FILLED.includes(name) ? 'currentColor' : 'none';
  return svg(
    'svg',
    { class: 'll-icon', viewBox: '0 0 16 16', 'aria-hidden': 'true', fill },
    svg('path', { d: PATHS[name] }),
  );
}
