import type { TurnStatus } from '@toolyard/contracts';
import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { TurnKind } from './turns/turn.ts';

export interface Metrics {
  turnSettled(kind: TurnKind, status: TurnStatus): void;
  modelAnswered(durationMs: number, usage: { inputTokens: number; outputTokens: number }): void;
  modelFailed(code: string): void;
}

export function createMetrics(registry: Registry): Metrics {
  const registers = [registry];
  const turns = new Counter({
    name: 'toolyard_turns_total',
    help: 'Turns and tasks that ended or began to wait.',
    labelNames: ['kind', 'status'],
    registers,
  });
  const duration = new Histogram({
    name: 'toolyard_model_duration_seconds',
    help: 'How long the model took over a step that it answered.',
    buckets: [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120],
    registers,
  });
  const errors = new Counter({
    name: 'toolyard_model_errors_total',
    help: 'Model requests that failed, retried ones included.',
    labelNames: ['code'],
    registers,
  });
  const tokens = new Counter({
    name: 'toolyard_model_tokens_total',
    help: 'Tokens sent to the model and written by it.',
    labelNames: ['direction'],
    registers,
  });
  return {
    turnSettled: (kind, status) => turns.inc({ kind, status }),
    modelAnswered(durationMs, { inputTokens, outputTokens }) {
      duration.observe(durationMs / 1000);
      tokens.inc({ direction: 'input' }, inputTokens);
      tokens.inc({ direction: 'output' }, outputTokens);
    },
    modelFailed: (code) => errors.inc({ code }),
  };
}

/** Both are read only when metrics are. */
export function watchQueue(
  registry: Registry,
  count: { running(): number; queued(): Promise<number> },
): void {
  registry.registerMetric(
    new Gauge({
      name: 'toolyard_turns_running',
      help: 'Turns and tasks that this process is running.',
      registers: [],
      collect() {
        this.set(count.running());
      },
    }),
  );
  registry.registerMetric(
    new Gauge({
      name: 'toolyard_turns_queued',
      help: 'Turns and tasks that are queued, on all replicas.',
      registers: [],
      async collect() {
        // The other metrics matter most when the database is down.
        this.set(await count.queued().catch(() => NaN));
      },
    }),
  );
}
