// A turn as the orchestrator works on it. Tasks and stateless turns are turns too.
import type { JSONObject, SharedV3ProviderMetadata } from '@ai-sdk/provider';
import type { ChatMessage, Invocation, TurnError, TurnStatus } from '@toolyard/contracts';
import type { Invocations } from './invocations.ts';

export type TurnKind = 'chat' | 'task' | 'stateless';

export interface Passage {
  type: 'text' | 'reasoning';
  text: string;
  /** What the provider needs back, such as a signature. */
  providerOptions?: SharedV3ProviderMetadata;
}

/** What the model is told. */
export interface CallResult {
  text: string;
  failed?: boolean;
  inDoubt?: boolean;
}

export interface Call {
  type: 'call';
  /** Also its invocation's id, if it gets one. */
  id: string;
  modelCallId: string;
  name: string;
  /** As the model wrote it, for the history. */
  input: JSONObject;
  providerOptions?: SharedV3ProviderMetadata;
  /** As the tool takes them. Absent from a call that was refused on sight. */
  argumentsJson?: string;
  runsOn?: 'server' | 'device' | 'turn';
  /** Whether the end user may see the arguments. */
  exposed?: boolean;
  /** Only a write has one. It is equal for calls that would have the same effect. */
  fingerprint?: string;
  /** The tools that a search found. */
  found?: string[];
  /** What `finish_turn` was given. */
  reply?: string;
  result?: CallResult;
}

/** One answer of the model. */
export interface Step {
  id: string;
  parts: (Passage | Call)[];
}

/** The text so far of the step that will have this id. */
export interface Draft {
  id: string;
  text: string;
}

export interface Transcript {
  /** The ends of tasks, which this turn is the first to hear of. */
  news?: string;
  steps: Step[];
}

/** What the turn was accepted with, beside its configuration. */
export interface Briefing {
  instructions?: string;
  /** What came before a stateless turn's message. */
  messages?: ChatMessage[];
  requestId?: string;
  traceparent?: string;
}

export interface Outcome {
  reply?: string;
  error?: TurnError;
  warnings: string[];
  inputTokens: number;
  outputTokens: number;
  invocationIds: string[];
}

/** What never changes, and is the same in a row and in memory. */
export interface TurnHeader {
  id: string;
  kind: TurnKind;
  session_id: string;
  partner_id: string;
  tenant_id: string;
  tenant_ref: string;
  model: string;
  prompt_version: string;
}

/** All that a caller is shown, but for the invocations. */
export interface TurnSummary extends TurnHeader {
  user_id: string | undefined;
  status: TurnStatus;
  message: string;
  outcome: Outcome;
  created_at: Date;
}

export interface TurnState extends TurnSummary {
  position: number;
  configuration: string;
  briefing: Briefing;
  transcript: Transcript;
  draft?: Draft;
  /** Whether a stream in this process has followed it. */
  isStreamed?: boolean;
}

/** A turn with those of its invocations that are known to exist. */
export interface TurnView {
  turn: TurnState;
  invocations: Invocations;
}

/** Ends the turn as `failed`. Its detail is shown to callers. */
export class TurnFailure extends Error {
  constructor(
    readonly code: string,
    detail: string,
  ) {
    super(detail);
  }
}

export const emptyOutcome = (): Outcome => ({
  warnings: [],
  inputTokens: 0,
  outputTokens: 0,
  invocationIds: [],
});

/** Whether it has neither ended nor begun to wait. */
export const isUnderWay = (status: TurnStatus): boolean => status === 'queued' || status === 'running';

export const hasEnded = (status: TurnStatus): boolean => !isUnderWay(status) && status !== 'waiting';

export const callsOf = (steps: Step[]): Call[] =>
  steps.flatMap(({ parts }) => parts.filter((part) => part.type === 'call'));

/**
 * The same for each attempt at a call, so a resumed turn starts no second task. A task dates from its turn, in the
 * time that its id begins with too, so an erasure that covers the turn covers the task and all that it does.
 */
export const taskIdOf = (turnId: string, callId: string): string => turnId.slice(0, 14) + callId.slice(14);

export const textOf = ({ parts }: Step): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('');

export const isInvoked = ({ runsOn }: Call): boolean => runsOn === 'server' || runsOn === 'device';

export const isWaiting = ({ status }: Invocation): boolean =>
  status === 'awaiting_approval' || status === 'awaiting_device';
