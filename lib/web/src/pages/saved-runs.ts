/** Swaps each saved run's text for its diagram as it nears the screen, which keeps pages small. */

import { h } from '../ui/dom';

async function draw(holder: HTMLElement): Promise<void> {
  try {
    const [response] = await Promise.all([
      fetch(holder.dataset.src ?? ''),
      import('../viewer/element'),
    ]);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const viewer = h('looplab-trace', { autoplay: 'autoplay' in holder.dataset });
    holder.replaceChildren(Object.assign(viewer, { trace: (await response.json()) as unknown }));
    holder.dataset.state = 'drawn';
  } catch (error) {
    console.warn('A saved run is shown as text, because its diagram did not load.', error);
    holder.dataset.state = 'text';
  }
}

export function drawSavedRuns(): void {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting && target instanceof HTMLElement) {
          observer.unobserve(target);
          void draw(target);
        }
      }
    },
    { rootMargin: '800px 0px' },
  );
  for (const holder of document.querySelectorAll('.saved-run')) observer.observe(holder);
}
