/** Fills the home page's `<looplab-workbench>`: projects, the learner's notebooks and their files. */

import { loadCourse, siteUrl, type Lesson } from '../shared/site';
import { lessonProgress, onProgressChange } from '../storage/progress';
import { h, type Child } from '../ui/dom';
import { onFileDrop } from './drop';
import { FileList } from './file-list';
import { NotebookList } from './notebook-list';
import styles from './workbench.css';

function projectCard(project: Lesson): HTMLElement {
  const { state, passed, required } = lessonProgress(project);
  const facts = {
    new: `${project.minutes} min`,
    started: passed ? `${passed} of ${required} passed` : 'Started',
    done: '✓ Done',
  };
  return h(
    'li',
    { lang: project.language },
    h('h4', null, h('a', { href: siteUrl(project.notebook) }, project.title)),
    h('p', { class: 'muted' }, project.summary),
    h('span', { class: 'facts', lang: 'en' }, facts[state]),
  );
}

const part = (title: string, body: Child): HTMLElement =>
  h('section', { class: 'part' }, h('h3', null, title), body);

export async function showWorkbench(host: HTMLElement): Promise<void> {
  const projects = (await loadCourse().catch(() => null))?.projects ?? [];
  const cards = h('ul', { class: 'projects' });
  const drawProjects = (): void => cards.replaceChildren(...projects.map(projectCard));
  const [notebooks, files] = [new NotebookList(), new FileList({ folder: '', given: [] })];
  host
    .attachShadow({ mode: 'open' })
    .append(
      h('style', null, styles),
      h('h2', { class: 'title' }, 'Your workbench'),
      h(
        'p',
        { class: 'lead' },
        'Build an agent of your own, on your own files. They stay in this browser and in your ' +
          'backups. A model sees only what your code sends it.',
      ),
      projects.length > 0 ? part('Projects', cards) : '',
      part('Notebooks', notebooks.node),
      part('Files', files.node),
    );
  drawProjects();
  onProgressChange(drawProjects);
  onFileDrop((items) => files.add(items));
  // The Back button can bring the page back from memory, just as it was left.
  addEventListener('pageshow', ({ persisted }) => {
    if (!persisted) return;
    drawProjects();
    void notebooks.refresh();
    void files.refresh();
  });
  if (location.hash === '#workbench') host.scrollIntoView();
}
