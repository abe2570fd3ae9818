/** A model's tokenizer, with the bytes that each token stands for. */

import { Tokenizer } from '@huggingface/tokenizers';

import type { Json } from '../protocol';

interface TokenizerFile {
  added_tokens?: { id: number; content: string; special: boolean }[];
  decoder?: unknown;
}

/** A noncharacter, put inside a special token's name to make it ordinary text. */
const BREAK = '\uffff';
const encoder = new TextEncoder();
const BYTE_OF_SYMBOL = byteLevelAlphabet();

export class Vocabulary {
  readonly #tokenizer: Tokenizer;
  readonly #added: Map<number, { content: string; special: boolean }>;
  readonly #specialNames: string[];
  readonly #byteLevel: boolean;
  readonly #bytes: Uint8Array[] = [];

  constructor(file: TokenizerFile, config: Json) {
    const added = file.added_tokens ?? [];
    this.#tokenizer = new Tokenizer(file, config);
    this.#added = new Map(added.map((token) => [token.id, token]));
    this.#specialNames = added.filter(({ special }) => special).map(({ content }) => content);
    this.#byteLevel = JSON.stringify(file.decoder ?? null).includes('"ByteLevel"');
  }

  /** `framed` adds the tokens that the model expects around a text, as an embedding model does. */
  encode(text: string, framed = false): number[] {
    if (framed) return this.#tokenizer.encode(text).ids;
    return text
      .split(BREAK)
      .flatMap((part) => this.#tokenizer.encode(part, { add_special_tokens: false }).ids);
  }

  /** Marks `text` so that `encode` finds no special token in it: a message cannot end its turn. */
  escape(text: string): string {
    return this.#specialNames.reduce(
      (safe, name) => safe.replaceAll(name, () => name[0] + BREAK + name.slice(1)),
      text,
    );
  }

  unescape(text: string): string {
    return text.replaceAll(BREAK, '');
  }

  idOf(token: string): number | undefined {
    return this.#tokenizer.token_to_id(token);
  }

  /** True for a token that marks structure, and for an id that names no token. */
  isSpecial(id: number): boolean {
    return this.#added.get(id)?.special ?? this.bytes(id).length === 0;
  }

  bytes(id: number): Uint8Array {
    return (this.#bytes[id] ??= this.#spell(id));
  }

  /** A token may hold part of a character, which shows as U+FFFD. */
  text(id: number): string {
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(this.bytes(id));
  }

  #spell(id: number): Uint8Array {
    const added = this.#added.get(id);
    if (added) return encoder.encode(added.content);
    const token = this.#tokenizer.id_to_token(id) ?? '';
    if (this.#byteLevel) return Uint8Array.from(token, (symbol) => BYTE_OF_SYMBOL.get(symbol) ?? 0);
    const byte = /^<0x(\w\w)>$/.exec(token);
    return byte ? Uint8Array.of(parseInt(byte[1], 16)) : encoder.encode(token.replaceAll('▁', ' '));
  }
}

/** Byte-level tokenizers write a printable byte as itself, and the others from U+0100 on. */
function byteLevelAlphabet(): Map<string, number> {
  let next = 256;
  return new Map(
    Array.from({ length: 256 }, (_, byte) => {
      const printable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
      return [String.fromCharCode(printable ? byte : next++), byte];
    }),
  );
}
