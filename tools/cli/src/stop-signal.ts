// npm passes Ctrl-C on to a child that the terminal has just sent it to, so one key press can arrive twice.
const echoWindowMs = 1000;

/** Settles on the first SIGTERM or Ctrl-C. A later one ends the process without draining. */
export function stopRequested(): Promise<NodeJS.Signals> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT'] as const) {
      process.on(signal, () => {
        firstAt ??= Date.now();
        if (Date.now() - firstAt > echoWindowMs) process.exit(1);
        resolve(signal);
      });
    }
  });
}
