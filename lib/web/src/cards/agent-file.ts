/** `<looplab-agent-file>`: agent.py and the practice model, to download, and the file to read. */

import { Card, defineCard } from './card';
import { h, type Child } from '../ui/dom';
import { siteRoot } from '../shared/site';
import styles from './agent-file.css';

interface AgentFile {
  version: 1;
  source: string;
  /** The file's name, if it is a program other than the agent. */
  script?: string;
}

function link(name: string, href: string, style: string): HTMLElement {
  return h('a', { class: style, href, download: name }, `Download ${name}`);
}

class AgentFileCard extends Card<AgentFile> {
  protected draw({ source, script }: AgentFile): Child {
    const name = script ?? 'agent.py';
    const agent = `data:text/x-python;charset=utf-8,${encodeURIComponent(source)}`;
    const model = new URL('downloads/practice_model.pyz', siteRoot()).href;
    const lines = source.trimEnd().split('\n').length;
    return [
      h('style', null, styles),
      h(
        'div',
        { class: 'files' },
        h('strong', null, `${script ?? 'Your agent'} is ready`),
        h('p', { class: 'muted' }, 'If you edit a cell, run this one again before you download.'),
        h(
          'div',
          { class: 'row' },
          link(name, agent, 'button primary'),
          !script && link('practice_model.pyz', model, 'button'),
        ),
        h(
          'details',
          null,
          h('summary', null, `Read ${name} (${String(lines)} lines)`),
          h('pre', { tabindex: 0 }, source),
        ),
      ),
    ];
  }
}

defineCard('looplab-agent-file', AgentFileCard);
