import type { ReactNode } from 'react';
import { sentenceCase } from './format.ts';

const tones = {
  succeeded: 'success',
  healthy: 'success',
  active: 'success',
  completed: 'success',
  delivered: 'success',
  failed: 'danger',
  unauthorized: 'danger',
  unreachable: 'danger',
  unknown: 'warning',
  suspended: 'warning',
  awaiting_approval: 'accent',
  awaiting_device: 'accent',
  running: 'neutral',
  pending: 'neutral',
  denied: 'neutral',
} as const;

export function Status({ status }: { status: keyof typeof tones }): ReactNode {
  return <span className={`status ${tones[status]}`}>{sentenceCase(status)}</span>;
}

export function Tags({ names, otherwise }: { names: string[]; otherwise?: string }): ReactNode {
  if (names.length === 0) return <span className="muted">{otherwise}</span>;
  return (
    <span className="tags">
      {names.map((name) => (
        <code key={name}>{name}</code>
      ))}
    </span>
  );
}
