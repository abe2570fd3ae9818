/**
 * Which tokens may come next, if a reply is to be a valid tool call or fit a JSON Schema.
 *
 * XGrammar matches bytes here, and only the tokens that the model favours are tried. Its usual
 * way, a mask over the whole vocabulary, takes most of a minute to prepare for a long `maxLength`.
 */

import '@mlc-ai/web-xgrammar';
import type * as XGrammar from '@mlc-ai/web-xgrammar';

import { type ChatJob, type Json, ModelError } from '../protocol';
import { AFTER_ARGUMENTS, beforeArguments, OPEN_TAG } from './call-format';

type Format = XGrammar.StructuralTagFormat;

// The package exports nothing to a module, and sets this global instead.
const { xgrammar } = globalThis as unknown as { xgrammar: typeof XGrammar };

const END = 256;
const LONGEST_TOKEN = 1024;
let compiler: Promise<XGrammar.GrammarCompiler> | undefined;

export class Grammar {
  private constructor(private readonly matchers: XGrammar.GrammarMatcher[]) {}

  /** Null when the reply may be any text. */
  static async of(job: ChatJob): Promise<Grammar | null> {
    const format = job.constrain ? await replyFormat(job, jsonFormat) : null;
    if (!format) return null;
    // XGrammar's rule for a string with a length or a pattern lets in characters that JSON
    // forbids, so the reply must also match with any JSON in each schema's place.
    const anyJson = await jsonFormat({}, 'Any JSON');
    const plain = await replyFormat(job, () => Promise.resolve(anyJson));
    return new Grammar([await matcherOf(format), await matcherOf(plain ?? format)]);
  }

  /** A quick test of a token's first byte, to spare most calls to `accept`. */
  async firstBytes(): Promise<(bytes: Uint8Array) => boolean> {
    const mask = await this.matchers[0].getNextTokenBitmask();
    return (bytes) => (mask[bytes[0] >> 5] & (1 << (bytes[0] & 31))) !== 0;
  }

  /** Moves past `bytes` if they may come next. Otherwise nothing changes. */
  accept(bytes: Uint8Array | number[]): boolean {
    const moved: [XGrammar.GrammarMatcher, number][] = [];
    for (const matcher of this.matchers) {
      const refused = bytes.findIndex((byte) => !matcher.acceptToken(byte));
      moved.push([matcher, refused < 0 ? bytes.length : refused]);
      if (refused < 0) continue;
      for (const [each, count] of moved) each.rollBack(count);
      return false;
    }
    return true;
  }

  acceptEnd(): boolean {
    return this.accept([END]);
  }

  dispose(): void {
    for (const matcher of this.matchers) matcher.dispose();
  }
}

async function matcherOf(format: Format): Promise<XGrammar.GrammarMatcher> {
  compiler ??= byteCompiler();
  const compiled = await (await compiler).compileStructuralTag({ type: 'structural_tag', format });
  const { GrammarMatcher } = xgrammar;
  const matcher = await GrammarMatcher.createGrammarMatcher(compiled, END, false, LONGEST_TOKEN);
  compiled.dispose();
  return matcher;
}

async function byteCompiler(): Promise<XGrammar.GrammarCompiler> {
  const hex = (byte: number) => byte.toString(16).toUpperCase().padStart(2, '0');
  const tokens = [...Array.from({ length: END }, (_, byte) => `<0x${hex(byte)}>`), '</s>'];
  const { TokenizerInfo, GrammarCompiler } = xgrammar;
  const info = await TokenizerInfo.createTokenizerInfo(
    tokens,
    'byte_fallback',
    false,
    END + 1,
    END,
  );
  return GrammarCompiler.createGrammarCompiler(info, false);
}

async function replyFormat(job: ChatJob, formatOf: typeof jsonFormat): Promise<Format | null> {
  const json = job.schema && (await formatOf(job.schema, 'The schema of the reply'));
  const tags: XGrammar.TagFormat[] = [];
  for (const { function: tool } of job.tool_choice === 'none' ? [] : job.tools) {
    if (job.forced_tool && job.forced_tool !== tool.name) continue;
    const content = await formatOf(tool.parameters, `The schema of the tool '${tool.name}'`);
    tags.push({ type: 'tag', begin: beforeArguments(tool.name), content, end: AFTER_ARGUMENTS });
  }
  if (tags.length === 0) return json;
  const stop_after_first = !job.parallel || job.forced_tool !== null;
  const calls: Format = {
    type: 'tags_with_separator',
    tags,
    separator: '\n',
    at_least_one: true,
    stop_after_first,
  };
  if (job.tool_choice === 'required') return calls;
  // XGrammar has no choice between JSON and a run of calls, so here there is one call a turn.
  if (json) return { type: 'or', elements: [...tags, json] };
  return { type: 'triggered_tags', triggers: [OPEN_TAG], tags, stop_after_first };
}

/** Spacing is fixed, as a small model that may write any amount of it can go on for ever. */
async function jsonFormat(schema: Json, what: string): Promise<Format> {
  try {
    const text = JSON.stringify(schema, openBareObjects);
    const grammar = await xgrammar.Grammar.fromJSONSchema(text, false, -1, [', ', ': '], true);
    const rules = grammar.toString();
    grammar.dispose();
    return { type: 'grammar', grammar: rules };
  } catch (error) {
    // XGrammar aborts on a schema that it cannot read, and works again afterwards.
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    throw new ModelError(
      'invalid_value',
      `${what} cannot be turned into a grammar. Among the things that it cannot have are a ` +
        '"pattern" with a lookahead, a "$ref" to nothing, and bounds that no value meets.',
    );
  }
}

/** An object gets only the properties that its schema lists, unless it has no such list. */
function openBareObjects(_key: string, value: unknown): unknown {
  const node = value as Json | null;
  const bare = [node?.type].flat().includes('object') && !node?.properties;
  return bare ? { additionalProperties: true, ...node } : value;
}
