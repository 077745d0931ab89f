import { parentPort, workerData } from 'node:worker_threads';
import { Backend } from './backend.ts';
import { dump } from './dump.ts';
import { openPglite, stopOnTrap } from './pglite.ts';
import type { Packet, ThreadData } from './thread.ts';

const port = parentPort;
if (!port) throw new Error('This file runs only as a worker thread.');

const { task, directory }: ThreadData = workerData;
const pglite = await openPglite(directory);

if (task === 'serve') {
  stopOnTrap(pglite, (trap) => {
    port.postMessage(new Error(`PostgreSQL failed: ${trap.message}`));
    // This ends only the thread, and nothing can catch it.
    process.exit(1);
  });
  const backend = new Backend(
    pglite,
    (packet) => port.postMessage(packet, packet.bytes ? [packet.bytes.buffer] : []),
    // Uncaught, it ends this thread and reaches the main one, which starts another.
    (error) =>
      process.nextTick(() => {
        throw error;
      }),
  );
  port.on('message', (packet: Packet | 'close') => {
    if (packet === 'close') backend.close(() => process.exit());
    else backend.receive(packet);
  });
  port.postMessage('ready');
} else {
  const output = task === 'dump' ? await dump(pglite) : '';
  await pglite.close();
  port.postMessage(output);
}
