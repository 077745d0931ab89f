// What `toolyard check` found. `--json` prints it as it is.
import type { SkippedTool } from '@toolyard/contracts';
import type { Json } from '@toolyard/json';

export interface Finding {
  check: 'connection' | 'address' | 'missing_token' | 'wrong_token' | 'second_token' | 'session_isolation';
  /** Only a fault fails the command. */
  status: 'passed' | 'warning' | 'fault' | 'not_run';
  detail: string;
  /** The error with which registering would fail. */
  code?: string;
}

export interface ToolReport {
  name: string;
  qualified_name: string;
  description: string;
  input_schema: Json;
  retry: string;
  approval: string;
  /** What registering would say. */
  notes: string[];
  /** What the platform accepts, but a model would do better without. */
  advice: string[];
}

export interface Survey {
  url: string;
  /** These three are null when the server cannot be used. */
  protocol_version: string | null;
  transport: string | null;
  timings: { handshake_ms: number; list_ms: number } | null;
  checks: Finding[];
  tools: ToolReport[];
  skipped: SkippedTool[];
}

export interface Report extends Survey {
  ok: boolean;
  discovered: number;
  faults: number;
  warnings: number;
}

/** A skipped tool is a fault, since no model will ever see it. */
export function conclude(survey: Survey): Report {
  const { checks, tools, skipped } = survey;
  const count = (wanted: Finding['status']): number =>
    checks.filter(({ status }) => status === wanted).length;
  const faults = count('fault') + skipped.length;
  const warnings = count('warning') + tools.flatMap(({ notes, advice }) => [...notes, ...advice]).length;
  return { ok: faults === 0, faults, warnings, discovered: tools.length + skipped.length, ...survey };
}
