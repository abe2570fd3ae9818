/** "You be the model": the request as a model gets it, and the two ways to answer. */

import { asText } from '../shared/json';
import { AS_WRITTEN, button, h, type Child } from '../ui/dom';
import type { Call, ModelReply, ModelRequest, Tool } from './protocol';
import { parameterNames, schemaForm, type SchemaForm } from './schema-form';

export function describeReply({ text, calls }: ModelReply): Child {
  return [
    text && h('span', AS_WRITTEN, text),
    calls.map((call) => h('code', { class: 'call' }, `${call.name}(${asText(call.arguments)})`)),
  ];
}

function messageList(messages: ModelRequest['messages']): Child {
  return h(
    'ol',
    { class: 'messages', 'aria-labelledby': 'messages' },
    messages.map((message) =>
      h(
        'li',
        { 'data-role': message.role },
        h(
          'span',
          { class: 'role', ...AS_WRITTEN },
          message.role,
          message.result_of && `: ${message.result_of}`,
        ),
        h('span', { class: 'said' }, describeReply(message)),
      ),
    ),
  );
}

function toolList(tools: Tool[]): Child {
  if (tools.length === 0) return h('p', { class: 'muted aside' }, 'None. You can only write text.');
  return h(
    'ul',
    { class: 'tools', 'aria-labelledby': 'tools' },
    tools.map(({ name, description, parameters }) =>
      h(
        'li',
        null,
        h('code', null, `${name}(${parameterNames(parameters).join(', ')})`),
        ' ',
        h('span', AS_WRITTEN, description),
      ),
    ),
  );
}

/** One tool call: which tool, and a field for each of its parameters. */
class CallEditor {
  readonly node: HTMLElement;
  readonly picker: HTMLSelectElement;
  private readonly fields = h('div', { class: 'fields' });
  private form!: SchemaForm;

  constructor(
    private readonly tools: Tool[],
    onRemove?: () => void,
  ) {
    const options = tools.map(({ name }) => h('option', { value: name, ...AS_WRITTEN }, name));
    this.picker = h('select', { onchange: () => this.showFields() }, options);
    this.node = h(
      'div',
      { class: 'call-editor', role: 'group', 'aria-label': 'Tool call' },
      h('label', { class: 'field' }, h('span', { class: 'name' }, 'Tool'), this.picker),
      this.fields,
      onRemove && button('Remove call', onRemove, 'button small'),
    );
    this.showFields();
  }

  /** Undefined, with the problems marked, if a field needs attention. */
  read(): Call | undefined {
    const values = this.form.read();
    return values && { name: this.tool.name, arguments: values };
  }

  private get tool(): Tool {
    return this.tools[this.picker.selectedIndex];
  }

  private showFields(): void {
    this.form = schemaForm(this.tool.parameters);
    this.fields.replaceChildren(...this.form.nodes);
  }
}

function callsEditor(tools: Tool[]): { node: HTMLElement; read(): Call[] | undefined } {
  const editors = new Set([new CallEditor(tools)]);
  const addCall = (): void => {
    const editor: CallEditor = new CallEditor(tools, () => {
      editors.delete(editor);
      editor.node.remove();
      add.focus();
    });
    editors.add(editor);
    add.before(editor.node);
    editor.picker.focus();
  };
  const add = button('Add another call', addCall, 'button small');
  return {
    node: h('div', { class: 'calls', hidden: true }, [...editors][0].node, add),
    read() {
      const calls = [...editors].map((editor) => editor.read());
      return calls.every((call) => call !== undefined) ? calls : undefined;
    },
  };
}

function replyForm(tools: Tool[], send: (reply: ModelReply) => void): Child {
  const text = h('textarea', { rows: 2, 'aria-label': 'Your reply', required: true });
  const calls = tools.length > 0 ? callsEditor(tools) : undefined;
  const way = (label: string, calling: boolean): Child => {
    const choose = (): void => {
      text.hidden = text.disabled = calling;
      if (calls) calls.node.hidden = !calling;
    };
    const radio = h('input', { type: 'radio', name: 'way', checked: !calling, onchange: choose });
    return h('label', null, radio, label);
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    if (!text.hidden) return send({ text: text.value, calls: [] });
    const made = calls?.read();
    if (made) send({ text: '', calls: made });
    else form.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  };
  const form = h(
    'form',
    { onsubmit: submit },
    calls &&
      h(
        'div',
        { class: 'ways', role: 'radiogroup', 'aria-labelledby': 'reply' },
        way('Write text', false),
        way('Ask for a tool', true),
      ),
    text,
    calls?.node,
    h('button', { class: 'button primary' }, 'Send reply'),
  );
  return form;
}

export function modelForm(request: ModelRequest, send: (reply: ModelReply) => void): Child {
  const heading = (id: string, text: string): Child => h('p', { id, class: 'heading' }, text);
  return [
    h(
      'p',
      { class: 'question', tabindex: -1, 'data-first': true },
      'This request is all that you know. What do you reply?',
    ),
    heading('messages', 'Messages'),
    messageList(request.messages),
    heading('tools', 'Tools'),
    toolList(request.tools),
    heading('reply', 'Your reply'),
    replyForm(request.tools, send),
    h(
      'details',
      { class: 'suggestions' },
      h('summary', null, 'Or pick a suggested reply'),
      request.suggestions.map(({ label, reply }) =>
        h(
          'button',
          { class: 'button suggestion', onclick: () => send(reply) },
          h('strong', null, label),
          h('span', { class: 'said' }, describeReply(reply)),
        ),
      ),
    ),
  ];
}
