/** Maths in prose and outputs, and what a browser's translation must leave as it is. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { ILatexTypesetter } from '@jupyterlab/rendermime';

import { lessonAt, loadCourse } from '../../shared/site';
import { typeset } from '../../ui/math';
import { notebookPlugin } from '../panels';

// Jupyter's own renderers set `data-mime-type`. Our cards do not, and mark their own parts.
const AS_WRITTEN = `:is(
  .jp-InputArea-editor, .jp-OutputArea-output[data-mime-type], code, pre, kbd
):not([translate])`;

function markAsWritten(root: Element): void {
  for (const node of root.querySelectorAll(AS_WRITTEN)) node.setAttribute('translate', 'no');
}

/** Declares the lesson's language, and marks code and outputs as not to translate. */
async function guideTranslation({ content, context }: NotebookPanel): Promise<void> {
  const mark = (): void => markAsWritten(content.node);
  new MutationObserver(mark).observe(content.node, { childList: true, subtree: true });
  mark();
  // The page has the course's language already, which is enough if this fails.
  const lesson = lessonAt(await loadCourse().catch(() => null), context.path);
  if (lesson?.language) document.documentElement.lang = lesson.language;
}

const typesetter: JupyterFrontEndPlugin<ILatexTypesetter> = {
  id: 'looplab:typesetter',
  description: "Typesets maths. JupyterLab's own would load MathJax for every lesson.",
  autoStart: true,
  provides: ILatexTypesetter,
  activate: () => ({
    typeset(node) {
      if (node.matches('.jp-RenderedMarkdown')) node.dir = 'auto';
      void typeset(node);
    },
  }),
};

export default [typesetter, notebookPlugin('looplab:translation', guideTranslation)];
