/** Files dropped anywhere on the page. */

/** What a drop held. A folder is only ever an entry. */
export type DroppedItem = FileSystemEntry | File;

export function onFileDrop(take: (items: DroppedItem[]) => unknown, signal?: AbortSignal): void {
  const { body } = document;
  // Captured, or an editor under the pointer would paste the file's text.
  const listen = (type: 'dragover' | 'drop', handle: (data: DataTransfer) => void): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      handle(event.dataTransfer);
    };
    addEventListener(type, listener, { capture: true, signal });
  };
  let timer: number | undefined;
  const unmark = () => (body.style.outline = '');
  listen('dragover', (data) => {
    data.dropEffect = 'copy';
    Object.assign(body.style, { outline: '4px dashed var(--ll-accent)', outlineOffset: '-4px' });
    // `dragleave` fires at every element's edge, and `dragover` repeats while the drag lasts.
    clearTimeout(timer);
    timer = window.setTimeout(unmark, 400);
  });
  listen('drop', ({ items }) => {
    unmark();
    take([...items].flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []));
  });
}
