import fs from 'node:fs';
import { PGlite, type Extension } from '@electric-sql/pglite';

interface NodeStream {
  /** The real descriptor. Directories have none. */
  nfd?: number;
  node: unknown;
}

interface EmscriptenNodeFs {
  stream_ops: { fsync?: (stream: NodeStream) => number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

// Emscripten's file system ignores fsync, and fdatasync cannot be hooked at all.
const realFsync: Extension = {
  name: 'real-fsync',
  async setup(_pglite, options) {
    const install = ({ NODEFS }: { NODEFS: EmscriptenNodeFs }): void => {
      NODEFS.stream_ops.fsync = ({ nfd, node }) => {
        NODEFS.tryFSOperation(() =>
          nfd === undefined ? syncDirectory(NODEFS.realPath(node)) : fs.fsyncSync(nfd),
        );
        return 0;
      };
    };
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, install] } };
  },
};

function syncDirectory(directory: string): void {
  const descriptor = fs.openSync(directory, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

const settings = [
  'wal_sync_method=fsync',
  // A smaller sample keeps ANALYZE, which holds up every query, short.
  'default_statistics_target=20',
];

/** Opens PGlite so that a commit is on disk before it is acknowledged. */
export async function openPglite(directory: string): Promise<PGlite> {
  const flags = PGlite.defaultStartParams.filter((flag) => flag !== '-F');
  let reason: string | undefined;
  try {
    return await PGlite.create(`file://${directory}`, {
      startParams: [...flags, ...settings.flatMap((setting) => ['-c', setting])],
      extensions: { realFsync },
      // PGlite's own error never says why it could not start.
      onStderr(line) {
        reason ??= /(?:FATAL|PANIC): +(.*)/.exec(line)?.[1];
        return false;
      },
    });
  } catch (error) {
    throw reason ? new Error(reason) : error;
  }
}

/**
 * PGlite swallows a panic or a stack overflow and runs on, which can spin for ever. `stop` hears of one at once, and
 * must not return.
 */
export function stopOnTrap({ Module: engine }: PGlite, stop: (trap: Error) => never): void {
  const runOnce = engine._PostgresMainLoopOnce;
  engine._PostgresMainLoopOnce = () => {
    try {
      runOnce();
    } catch (error) {
      // An ordinary SQL error is thrown too, under another name.
      if (error instanceof Error && ['RuntimeError', 'RangeError'].includes(error.name)) stop(error);
      throw error;
    }
  };
}
