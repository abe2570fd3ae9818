import { parseJson } from '../shared/json';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;

/** Indents JSON without rewriting it, so that key order and numbers stay as they were sent. */
export function indented(text: string): string {
  if (parseJson(text) === undefined) return text;
  let depth = 0;
  const newline = () => '\n' + '  '.repeat(Math.min(depth, 40));
  return text.replace(TOKEN, (token) => {
    if (token === '{' || token === '[') {
      depth += 1;
      return token + newline();
    }
    if (token === '}' || token === ']') {
      depth -= 1;
      return newline() + token;
    }
    if (token === ',') return token + newline();
    if (token === ':') return ': ';
    return token.trim();
  });
}
