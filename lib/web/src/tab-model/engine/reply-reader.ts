/** Splits what the model writes into words and tool calls, as it arrives. */

import type { ReplyPiece } from '../protocol';
import { AFTER_ARGUMENTS, CLOSE_TAG, OPEN_TAG } from './call-format';

const HEADING = /^\n\{"name": "([^"]*)", "arguments": /;

export interface ReaderOptions {
  stop: string[];
  /** `exact` when a grammar fixes the form of a call; `loose` when it may be anything. */
  calls: 'none' | 'exact' | 'loose';
  /** The words are JSON, so a tag inside them is no call. */
  json: boolean;
}

export class ReplyReader {
  /** True once the reply is over, whatever the model would write next. */
  ended = false;
  /** The stop string that ended it, if one did. */
  stoppedAt?: string;
  #state: 'words' | 'heading' | 'arguments' | 'between' = 'words';
  #pending = '';
  #spoken = false;

  constructor(
    private readonly options: ReaderOptions,
    private readonly emit: (piece: ReplyPiece) => void,
  ) {}

  add(text: string): void {
    this.#pending += text;
    while (!this.ended && this.#step());
  }

  /** Gives out what was held back in case it began a tag or a stop string. */
  finish(): void {
    if (this.ended) return;
    if (this.#state === 'words') this.#give('text', this.#pending);
    if (this.#state === 'heading' && this.options.calls === 'loose') this.#looseCall(this.#pending);
  }

  /** Returns true if there may be more to do with what is pending. */
  #step(): boolean {
    switch (this.#state) {
      case 'words':
        return this.#words();
      case 'heading':
        return this.options.calls === 'exact' ? this.#heading() : this.#wholeCall();
      case 'arguments':
        if (!this.#giveUntil('arguments', [AFTER_ARGUMENTS])) return false;
        this.#state = 'between';
        return true;
      case 'between':
        return this.#between();
    }
  }

  #words(): boolean {
    const { stop, calls, json } = this.options;
    const tags = calls === 'none' || (json && this.#spoken) ? [] : [`\n${OPEN_TAG}`, OPEN_TAG];
    const found = this.#giveUntil('text', [...stop.filter(Boolean), ...tags]);
    if (!found) return false;
    this.ended = stop.includes(found);
    if (this.ended) this.stoppedAt = found;
    this.#state = 'heading';
    return true;
  }

  #heading(): boolean {
    const match = HEADING.exec(this.#pending);
    if (!match) return false;
    this.emit({ type: 'call', name: match[1] });
    this.#pending = this.#pending.slice(match[0].length);
    this.#state = 'arguments';
    return true;
  }

  #wholeCall(): boolean {
    const end = this.#pending.indexOf(CLOSE_TAG);
    if (end < 0) return false;
    this.#looseCall(this.#pending.slice(0, end), CLOSE_TAG);
    this.#pending = this.#pending.slice(end + CLOSE_TAG.length);
    this.#state = 'between';
    return true;
  }

  /** What cannot be read as a call stays words. */
  #looseCall(inside: string, closing = ''): void {
    let call: { name?: unknown; arguments?: unknown } | null = null;
    try {
      call = JSON.parse(inside) as object;
    } catch {
      // It is given out as text below.
    }
    if (typeof call?.name !== 'string') return this.#give('text', OPEN_TAG + inside + closing);
    this.emit({ type: 'call', name: call.name });
    this.#give('arguments', JSON.stringify(call.arguments ?? {}));
  }

  /** Only another call may follow a call: words there would be a result that the model made up. */
  #between(): boolean {
    const rest = this.#pending.trimStart();
    if (!rest.startsWith(OPEN_TAG)) {
      this.ended = !OPEN_TAG.startsWith(rest);
      return false;
    }
    this.#pending = rest.slice(OPEN_TAG.length);
    this.#state = 'heading';
    return true;
  }

  /** Gives out text up to the first of `marks`, and returns that mark if it is all there. */
  #giveUntil(type: 'text' | 'arguments', marks: string[]): string | undefined {
    const text = this.#pending;
    const startsAt = (at: number) => marks.find((mark) => text.startsWith(mark, at));
    const mayStartAt = (at: number) => marks.some((mark) => mark.startsWith(text.slice(at)));
    let at = 0;
    while (at < text.length && !startsAt(at) && !mayStartAt(at)) at++;
    const found = startsAt(at);
    this.#give(type, text.slice(0, at));
    this.#pending = text.slice(at + (found?.length ?? 0));
    return found;
  }

  #give(type: 'text' | 'arguments', text: string): void {
    if (!text) return;
    this.#spoken ||= type === 'text';
    this.emit({ type, text });
  }
}
