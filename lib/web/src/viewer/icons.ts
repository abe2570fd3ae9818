import { svg } from '../ui/dom';

const PATHS = {
  user: 'M12 11.5a3.75 3.75 0 1 0 0-7.5 3.75 3.75 0 0 0 0 7.5ZM5 20c.6-3.6 3.3-5.5 7-5.5s6.4 1.9 7 5.5',
  program: 'm8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14',
  model: 'M11 4c.7 5 3 7.3 8 8-5 .7-7.3 3-8 8-.7-5-3-7.3-8-8 5-.7 7.3-3 8-8ZM19 3v4M17 5h4',
  tool: 'M15 4a5 5 0 0 0-4.7 6.7L4.6 16.4a2.1 2.1 0 0 0 3 3l5.7-5.7A5 5 0 0 0 19.8 7.6L17 10.4 13.6 7l2.8-2.8Z',
  play: 'M8 5.5v13l10.5-6.5Z',
  pause: 'M7.5 6h2v12h-2ZM14.5 6h2v12h-2Z',
  stop: 'M7 7h10v10H7Z',
  back: 'm14.5 6-6 6 6 6',
  forward: 'm9.5 6 6 6-6 6',
  save: 'M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14',
  down: 'm6 9.5 6 6 6-6',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const attributes = { viewBox: '0 0 24 24', class: `icon icon-${name}`, 'aria-hidden': 'true' };
  return svg('svg', attributes, svg('path', { d: PATHS[name] }));
}
