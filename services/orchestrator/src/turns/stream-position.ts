// How far a turn's stream has come. It travels as a cursor, so that another replica can go on from there.
import { ServiceError } from '@toolyard/service-error';
import { z } from 'zod';

const streamPosition = z.object({
  started: z.boolean(),
  /** The steps before this one have been sent whole. */
  stepIndex: z.int().min(0),
  inStep: z.boolean(),
  openText: z.object({ id: z.string(), length: z.int().min(0) }).optional(),
  closedTexts: z.array(z.string()),
  /** Those of the current step, by id. */
  calls: z.record(z.string(), z.enum(['called', 'waiting', 'answered'])),
});
export type StreamPosition = z.output<typeof streamPosition>;

export function positionAt(cursor: string | undefined): StreamPosition {
  if (!cursor) return { started: false, stepIndex: 0, inStep: false, closedTexts: [], calls: {} };
  try {
    return streamPosition.parse(JSON.parse(cursor));
  } catch {
    throw new ServiceError(422, 'invalid_cursor', 'The cursor is not one that a stream gave.');
  }
}
