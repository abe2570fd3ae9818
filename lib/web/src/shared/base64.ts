/** `fromBase64` throws on text that is not base64. */
export { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
