import type { Logger } from 'pino';

export interface Repeating {
  /** Runs the task now or, if it is running, once more as soon as it ends. */
  wake: () => void;
  /** Aborts the task's signal and waits for a run in progress. */
  stop: () => Promise<void>;
}

/** Runs `task` at once, then `everyMs` after each run ends. A failure is logged, once per streak, and runs go on. */
export function repeat(
  { name, everyMs, log }: { name: string; everyMs: number; log: Logger },
  task: (stopping: AbortSignal) => Promise<unknown>,
): Repeating {
  const stopping = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let running: Promise<void> | undefined;
  let woken = false;
  let lastFailure: string | undefined;

  async function run(): Promise<void> {
    try {
      await task(stopping.signal);
      lastFailure = undefined;
    } catch (err) {
      if (lastFailure !== String(err))
        log.error({ err, task: name }, 'A background task failed and will run again');
      lastFailure = String(err);
    }
  }

  function wake(): void {
    woken = true;
    if (running || stopping.signal.aborted) return;
    clearTimeout(timer);
    // Deferred, so that the task may call `wake` and may use what `repeat` returns.
    running = Promise.resolve().then(async () => {
      woken = false;
      await run();
      running = undefined;
      if (!stopping.signal.aborted) timer = setTimeout(wake, woken ? 0 : everyMs).unref();
    });
  }

  wake();
  return {
    wake,
    async stop() {
      stopping.abort();
      clearTimeout(timer);
      await running;
    },
  };
}
