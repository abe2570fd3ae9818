/** "Share": the learner ticks the files that go with a notebook, and gets one download. */

import { fileSize } from '../shared/format';
import { sizeOf } from '../storage/files';
import type { Notebook } from '../storage/notebooks';
import { Report } from '../storage/report';
import { namedFiles, shareableFiles, sharedFile } from '../storage/sharing';
import { showDialog } from '../ui/dialog';
import { AS_WRITTEN, button, h } from '../ui/dom';
import { download } from '../ui/files';

export async function showShareDialog(title: string, notebook: Notebook): Promise<void> {
  const files = await shareableFiles(notebook.metadata.looplab?.folder ?? '');
  const named = namedFiles(notebook, files);
  const boxes = files.map(({ path }) => h('input', { type: 'checkbox', checked: named.has(path) }));
  const report = new Report();
  const share = (): string => {
    const chosen = files.filter((_, index) => boxes[index].checked);
    const { name, bytes } = sharedFile(title, notebook, chosen);
    download(name, bytes);
    return `Now send ${name}. Whoever gets it drops it on the course's home page.`;
  };
  const make = button('Make the file', () => report.on(share), 'button primary');
  showDialog(
    `Share “${title}”`,
    h(
      'p',
      null,
      "This makes one file, which opens beside someone's own work. It holds the notebook's code " +
        'and outputs, and the files that you tick. API keys are taken out of text.',
    ),
    files.length > 0 &&
      h(
        'fieldset',
        null,
        h('legend', null, 'Files to send'),
        files.map((file, index) =>
          h(
            'label',
            null,
            boxes[index],
            h('span', AS_WRITTEN, file.path),
            h('span', { class: 'muted' }, fileSize(sizeOf(file))),
          ),
        ),
      ),
    h('div', { class: 'row end' }, make),
    report.node,
  );
}
