import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

export interface ThreadData {
  task: 'serve' | 'initialize' | 'dump';
  directory: string;
}

/** Protocol bytes of one connection, in either direction. Without `bytes`, that connection has ended. */
export interface Packet {
  connection: number;
  bytes?: Uint8Array<ArrayBuffer>;
}

/** PGlite is loaded only here, in a thread of its own, so a query never stalls the event loop. */
export function startThread(workerData: ThreadData): Worker {
  return new Worker(createRequire(import.meta.url).resolve('#workers/pglite'), {
    workerData,
    execArgv: [],
    // With the default stack, deeply nested input overflows V8's before PostgreSQL's own check refuses it.
    resourceLimits: { stackSizeMb: 64 },
  });
}

/** Runs a task in a throwaway thread, which takes its memory with it. */
export async function runTask(data: ThreadData): Promise<string> {
  const thread = startThread(data);
  try {
    const [output] = await once(thread, 'message');
    return output;
  } finally {
    await thread.terminate();
  }
}
