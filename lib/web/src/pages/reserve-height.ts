/** Keeps the page still while the home page's run plays, though its steps differ in height. */

/** A change larger than this is the reader's doing, such as closing the details. */
const SMALL_CHANGE = 100;

export function reserveHeight(element: HTMLElement): void {
  let room = 0;
  new ResizeObserver(() => {
    const height = element.offsetHeight;
    if (height > room || room - height > SMALL_CHANGE) room = height;
    element.style.marginBottom = `${room - height}px`;
  }).observe(element);
}
