/** What Python asks of the model's worker, and what comes back. All of it is JSON. */

export type Json = Record<string, unknown>;

export interface ChatMessage {
  role: string;
  content: string;
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: Json } }[];
  tool_call_id?: string;
}

export interface ChatTool {
  type: 'function';
  function: { name: string; description: string; parameters: Json };
}

export interface Conversation {
  messages: ChatMessage[];
  tools: ChatTool[];
}

export interface Sampling {
  temperature: number;
  top_p: number;
  seed: number;
  frequency_penalty: number;
  presence_penalty: number;
  logit_bias: Record<string, number>;
}

export interface ChatJob extends Conversation, Sampling {
  kind: 'chat';
  tool_choice: 'auto' | 'none' | 'required';
  forced_tool: string | null;
  parallel: boolean;
  /** What a reply in words must fit, if it is to be JSON. */
  schema: Json | null;
  /** False lets the model write what it likes, to show what the grammar is for. */
  constrain: boolean;
  max_tokens: number | null;
  stop: string[];
  /** Null when no log probabilities are wanted. */
  top_logprobs: number | null;
}

export type Job = { model: string } & (
  | ChatJob
  | ({ kind: 'template' } & Conversation)
  | { kind: 'tokenize'; text: string }
  | { kind: 'embed'; texts: string[] }
  | { kind: 'load' }
  | { kind: 'list' }
);

export interface TokenLogprob {
  token: string;
  logprob: number;
  bytes: number[];
}

export type Progress =
  | { type: 'progress'; stage: 'waiting' }
  | { type: 'progress'; stage: 'loading' | 'reading' | 'embedding'; done: number; total: number }
  | { type: 'progress'; stage: 'writing'; done: number };

export type ReplyPiece =
  | { type: 'text'; text: string }
  | { type: 'call'; name: string }
  | { type: 'arguments'; text: string };

/** A job ends with `done` or `error`. */
export type JobEvent =
  | Progress
  | ReplyPiece
  | { type: 'prompt'; text: string; tokens: number; cached: number }
  | { type: 'logprob'; entry: TokenLogprob & { top_logprobs: TokenLogprob[] } }
  | { type: 'done'; result: Json }
  | { type: 'error'; code: ErrorCode; message: string };

export type Emit = (event: JobEvent) => void;

export type ErrorCode =
  | 'context_length_exceeded'
  | 'invalid_value'
  | 'model_not_found'
  | 'model_not_downloaded'
  | 'model_unusable'
  | 'out_of_memory'
  | 'stopped'
  | 'engine_failed';

/** A failure with a message that was written for the learner. */
export class ModelError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export type Device = 'cpu' | 'gpu';

export interface OfferedFile {
  path: string;
  size: number;
  sha256?: string;
}

/** It comes from a `repo` at a `revision`, from a `folder` of the site, or else from disk. */
export interface Offer {
  name: string;
  title: string;
  kind: 'chat' | 'embedding';
  about?: string;
  license?: string;
  repo?: string;
  revision?: string;
  folder?: string;
  files: OfferedFile[];
}

/** The worker answers with the job's events. It is given no other job until that one ends. */
export type ToWorker =
  | {
      type: 'run';
      job: Job;
      key: string;
      database: string;
      offer: Offer;
      device: Device;
      threads: number;
    }
  | { type: 'cancel' };
