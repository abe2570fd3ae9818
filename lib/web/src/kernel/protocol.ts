/** What the page and its kernel's Python say to each other: JSON text on a BroadcastChannel. */

import type { Endpoint } from '../model/settings';
import type { Job, JobEvent } from '../tab-model/protocol';
import type { Content, MirroredStore, SaveFiles } from '../shared/file-changes';

/** Python answers the sender of each cell, so a connection's random id names its channel. */
export function channelName(clientId: string): string {
  return `looplab-kernel:${clientId}`;
}

/** A message with an `id` waits for a reply, except `question-closed`. */
export type FromPython =
  | { type: 'start'; id: string; first: boolean }
  | { type: 'end'; id: string; connected: string | null }
  | { type: 'question'; id: string }
  | { type: 'question-closed'; id: string }
  | { type: 'tab-model'; id: string; stream: string; job?: Job }
  | { type: 'tab-model-closed'; stream: string }
  | SaveFiles
  | { type: 'file-in-use'; store: MirroredStore; name: string }
  | { type: 'download'; open: boolean }
  | { type: 'input'; open: boolean }
  | { type: 'pong' };

export type ToPython =
  | { type: 'reply'; id: string; value: CellStart | SaveFailures | Answer | JobEvent[] }
  | { type: 'stop' }
  | { type: 'ping' };

interface CellStart extends FileNews {
  endpoint: Endpoint | null;
  /** Goes up each time a model is chosen, which overrules `looplab.connect`. */
  choice: number;
  cells: string[];
}

/** `files` and `databases` hold what Python has not seen yet. */
export interface FileNews extends Record<MirroredStore, [name: string, content: Content][]> {
  /** The id of the lesson or project that the notebook came from, or an empty string. */
  lesson: string;
  folder: string;
  /** The lesson's files that could not be fetched. */
  missing: string[];
}

export type SaveFailure = { name: string; problem: string } | { name: string; copy: string };
export type SaveFailures = Record<MirroredStore, SaveFailure[]>;

export interface Call {
  name: string;
  arguments: unknown;
}

export interface ModelReply {
  text: string;
  calls: Call[];
}

export interface Tool {
  name: string;
  description: string;
  parameters: unknown;
}

export interface AskRequest {
  kind: 'ask';
  prompt: string;
  suggestions: string[];
}

export interface ApproveRequest {
  kind: 'approve';
  question: string;
  details?: string | null;
}

export interface ModelRequest {
  kind: 'model';
  messages: (ModelReply & { role: string; result_of?: string | null })[];
  tools: Tool[];
  suggestions: { label: string; reply: ModelReply }[];
}

export type Answer = string | boolean | ModelReply;

/** The data of an application/vnd.looplab.prompt+json output. */
export interface Prompt {
  version: 1;
  id: string;
  request: AskRequest | ApproveRequest | ModelRequest;
  state: 'waiting' | 'answered' | 'stopped';
  answer?: Answer;
}
