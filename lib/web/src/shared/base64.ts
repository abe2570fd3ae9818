/** `fromBase64` throws on text that is not base64. */
export { fromBase64, toBase64 } from '@exodus/bytes/base64.js';

/** How many bytes this much padded base64 stands for. */
export function base64Size(text: string): number {
  return (text.length / 4) * 3 - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0);
}
