/** How a tool call is written as text: `<tool_call>\n{"name": ..., "arguments": ...}\n</tool_call>`. */

export const OPEN_TAG = '<tool_call>';
export const CLOSE_TAG = '</tool_call>';
export const AFTER_ARGUMENTS = `}\n${CLOSE_TAG}`;

export function beforeArguments(name: string): string {
  return `${OPEN_TAG}\n{"name": "${name}", "arguments": `;
}
