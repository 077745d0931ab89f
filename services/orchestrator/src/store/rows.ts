import type { TurnStatus } from '@toolyard/contracts';
import {
  type Briefing,
  emptyOutcome,
  type Outcome,
  type Transcript,
  type TurnHeader,
  type TurnState,
  type TurnSummary,
} from '../turns/turn.ts';

export const turnsTable = 'orchestrator.turns';
export const openStatuses: TurnStatus[] = ['queued', 'running', 'waiting'];

export interface SummaryRow extends TurnHeader {
  user_id: string | null;
  status: TurnStatus;
  message_json: string;
  outcome_json: string | null;
  created_at: Date;
}

export interface TurnRow extends SummaryRow {
  position: number;
  configuration: string;
  briefing_json: string;
  transcript_json: string;
  draft_json: string | null;
  attempts: number;
}

/** A list leaves the transcripts unread. */
export const summaryColumns: (keyof SummaryRow)[] = [
  'id',
  'kind',
  'session_id',
  'partner_id',
  'tenant_id',
  'tenant_ref',
  'user_id',
  'status',
  'model',
  'prompt_version',
  'message_json',
  'outcome_json',
  'created_at',
];

export function toSummary({ user_id, message_json, outcome_json, ...row }: SummaryRow): TurnSummary {
  return {
    ...row,
    user_id: user_id ?? undefined,
    message: JSON.parse(message_json) as string,
    outcome: outcome_json ? (JSON.parse(outcome_json) as Outcome) : emptyOutcome(),
  };
}

export function toState({ briefing_json, transcript_json, draft_json, ...row }: TurnRow): TurnState {
  return {
    ...toSummary(row),
    position: row.position,
    configuration: row.configuration,
    briefing: JSON.parse(briefing_json) as Briefing,
    transcript: JSON.parse(transcript_json) as Transcript,
    draft: draft_json ? (JSON.parse(draft_json) as TurnState['draft']) : undefined,
  };
}
