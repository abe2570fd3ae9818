/** Turns messages and tools into the one text that the model reads. */

import { Template } from '@huggingface/jinja';

import { type ChatMessage, type Conversation, type Json, ModelError } from '../protocol';
import { AFTER_ARGUMENTS, beforeArguments, OPEN_TAG } from './call-format';

const asJson = new Template('{{ value | tojson }}');

export class ChatTemplate {
  readonly #template: Template;
  readonly #knowsCalls: boolean;

  /** `tokens` are the template's variables, such as `bos_token`. */
  constructor(
    source: string,
    private readonly tokens: Json,
  ) {
    this.#template = new Template(source);
    this.#knowsCalls = source.includes(OPEN_TAG) && source.includes('"arguments"');
  }

  render(conversation: Conversation): string {
    const { messages, tools } = this.#knowsCalls ? conversation : withToolsInWords(conversation);
    try {
      return this.#template.render({
        ...this.tokens,
        messages,
        ...(tools.length > 0 && { tools }),
        add_generation_prompt: true,
        enable_thinking: false,
      });
    } catch (error) {
      const problem = `This model's chat template refused the messages: ${String(error)}`;
      throw new ModelError('invalid_value', problem);
    }
  }
}

/** For a template that would drop tools, calls and results: they become ordinary messages. */
function withToolsInWords({ messages, tools }: Conversation): Conversation {
  const plain = messages.map(inWords);
  if (tools.length > 0) {
    const own = plain[0].role === 'system' ? plain.shift()?.content : undefined;
    const lines = [
      own ?? 'You are a helpful assistant.',
      'You can call these tools:',
      ...tools.map((tool) => asJson.render({ value: tool.function })),
      'To call one, reply with only this:',
      `${beforeArguments('NAME')}{...}${AFTER_ARGUMENTS}`,
    ];
    plain.unshift({ role: 'system', content: lines.join('\n') });
  }
  return { messages: plain, tools: [] };
}

function inWords({ role, content, tool_calls = [] }: ChatMessage): ChatMessage {
  if (role === 'tool') {
    return { role: 'user', content: `The tool returned: ${content}\nUse that to answer me.` };
  }
  const calls = tool_calls.map(
    ({ function: call }) =>
      beforeArguments(call.name) + asJson.render({ value: call.arguments }) + AFTER_ARGUMENTS,
  );
  return { role, content: [content, ...calls].filter(Boolean).join('\n') };
}
