/** `<looplab-agent-file>`: the learner's agent to download, as one file or as a project. */

import { messageOf } from '../shared/format';
import { siteUrl } from '../shared/site';
import { button, h, type Child } from '../ui/dom';
import { withCode } from '../ui/inline-code';
import styles from './agent-file.css';
import { Card } from './card';

/** An output of the first release has only `source`. */
export interface AgentFile {
  version: 1;
  /** Missing if there is a `problem`. */
  source?: string;
  problem?: string;
  /** The file's name, if it is a program other than the agent. */
  script?: string;
  /** The call that asks this agent, and those of all the notebook's agents. */
  agent?: string;
  agents?: string[];
  /** The data that goes into the project, and the files that do not. */
  files?: string[];
  leftBehind?: string[];
  /** Functions that nothing calls, and lines that only a notebook can run. */
  unused?: string[];
  leftOut?: string[];
  hasCases?: boolean;
  /** Its code has the address of the model that runs in the page. */
  callsTab?: boolean;
}

/** What needs Python. The notebook fills it in, in answer to the event `looplab-take-home`. */
export interface Packing {
  offer(agent: string): Promise<AgentFile>;
  /** Rejects with the reason, if it cannot. */
  downloadProject(agent: string, withAllFiles: boolean): Promise<void>;
}

export interface PackingRequest {
  packing?: Promise<Packing>;
}

const NO_CASES =
  'To get tests, keep a list `CASES` of dicts that each have a `question` and an `expect`.';
const CALLS_TAB =
  'It names `tab.invalid`, an address that answers only in this page. Put the address of a provider in its place first.';

function link(name: string, href: string, style: string): HTMLElement {
  return h('a', { class: style, href, download: name }, `Download ${name}`);
}

function listed(label: string, names: string[] = []): Child {
  const each = names.map((name, index) => [index > 0 && ', ', h('code', null, name)]);
  return names.length > 0 && h('p', { class: 'muted' }, label, each, '.');
}

export class AgentFileCard extends Card<AgentFile> {
  private readonly status = h('p', { role: 'status' });

  protected draw(file: AgentFile): Child {
    const { script, source, problem } = file;
    const title = `${script ?? 'Your agent'} ${problem ? 'cannot leave yet' : 'is ready'}`;
    return [
      h('style', null, styles),
      h(
        'div',
        { class: 'files' },
        h('strong', null, title),
        this.choice(file),
        problem ? h('p', null, withCode(problem)) : this.downloads(file, source ?? ''),
        this.status,
      ),
    ];
  }

  private choice({ agent, agents = [] }: AgentFile): Child {
    if (!agent || agents.length < 2) return null;
    const options = agents.map((call) => h('option', { selected: call === agent }, call));
    const select = h('select', null, options);
    select.onchange = () =>
      void this.withPython(async (packing) => {
        this.data = await packing.offer(agents[select.selectedIndex]);
        this.shadowRoot?.querySelector('select')?.focus();
      });
    return h('label', null, 'Each line that you type at home is the text in this call:', select);
  }

  private downloads(file: AgentFile, source: string): Child {
    const { script, agent, files = [] } = file;
    const name = script ?? 'agent.py';
    const text = `data:text/x-python;charset=utf-8,${encodeURIComponent(source)}`;
    const model = siteUrl('downloads/practice_model.pyz');
    const all = h('input', { type: 'checkbox' });
    const pack = () => this.withPython((each) => each.downloadProject(agent ?? '', all.checked));
    const tests = file.hasCases ? 'your eval cases as tests' : 'a place for eval cases';
    return [
      file.callsTab && h('p', null, withCode(CALLS_TAB)),
      agent && [
        h('div', { class: 'row' }, button('Download the project (.zip)', pack, 'button primary')),
        h(
          'p',
          { class: 'muted' },
          `It runs with one command, and holds the agent, ${tests} and the practice model.`,
        ),
        !file.hasCases && h('p', { class: 'muted' }, withCode(NO_CASES)),
        listed('Your data in it: ', files),
        listed('Not in it, as the code does not name them: ', file.leftBehind),
        !!file.leftBehind?.length && h('label', null, all, ' Put those in too'),
        listed('Left out, as the agent does not use them: ', file.unused),
        listed('Left out, as only a notebook can run them: ', file.leftOut),
      ],
      h(
        'div',
        { class: 'row' },
        link(name, text, agent ? 'button' : 'button primary'),
        !script && link('practice_model.pyz', model, 'button'),
      ),
      h(
        'p',
        { class: 'muted' },
        files.length > 0 && `${name} alone has none of your data. `,
        'It holds the cells as they were when this card was made.',
      ),
      h(
        'details',
        null,
        h('summary', null, `Read ${name} (${source.trimEnd().split('\n').length} lines)`),
        h('pre', { tabindex: 0 }, source),
      ),
    ];
  }

  private async withPython(action: (packing: Packing) => Promise<void>): Promise<void> {
    const detail: PackingRequest = {};
    this.dispatchEvent(
      new CustomEvent('looplab-take-home', { detail, bubbles: true, composed: true }),
    );
    try {
      if (!detail.packing) throw new Error('This needs the live notebook.');
      this.status.replaceChildren('Waiting for Python…');
      await action(await detail.packing);
      this.status.replaceChildren();
    } catch (error) {
      const reason = withCode(messageOf(error));
      this.status.replaceChildren(h('strong', null, 'That did not work. ', reason));
    }
  }
}

customElements.define('looplab-agent-file', AgentFileCard);
