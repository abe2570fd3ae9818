/** What the page and its kernel's Python say to each other: JSON text on a BroadcastChannel. */

import type { Endpoint } from '../model/settings';
import type { Job, JobEvent } from '../tab-model/protocol';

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
  | { type: 'save-database'; name: string; data: string }
  | { type: 'database-busy'; name: string }
  | { type: 'tab-model'; id: string; stream: string; job?: Job }
  | { type: 'tab-model-closed'; stream: string }
  | { type: 'input'; open: boolean }
  | { type: 'pong' };

export type ToPython =
  | { type: 'reply'; id: string; value: CellStart | SaveFailure[] | Answer | JobEvent[] }
  | { type: 'stop' }
  | { type: 'ping' };

export interface CellStart extends DatabaseNews {
  endpoint: Endpoint | null;
  /** Goes up each time a model is chosen, which overrules `looplab.connect`. */
  choice: number;
  cells: string[];
}

export interface DatabaseNews {
  /** Base64 of each database that Python has not seen yet; null for one that was deleted. */
  databases: Record<string, string | null>;
  storageProblem: string;
}

export type SaveFailure = { name: string; problem: string } | { name: string; copy: string };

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
