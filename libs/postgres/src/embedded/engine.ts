import path from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import { BridgeSocket } from './bridge-socket.ts';
import { prepareFolder } from './folder.ts';
import { lockFolder } from './folder-lock.ts';
import { startThread, type Packet } from './thread.ts';

interface Engine {
  connect: () => Duplex;
  close: () => Promise<void>;
}

const reopenRetryMs = 1000;

/** Runs the embedded database in its thread, carries connections to it, and reopens it after a crash. */
export async function startEngine(location: string, log: Logger): Promise<Engine> {
  const directory = path.resolve(location);
  const sockets = new Map<number, BridgeSocket>();
  let connections = 0;
  let thread: Worker;
  let closing: Promise<void> | undefined;
  let supervising: Promise<void>;

  function failConnections(): void {
    for (const socket of sockets.values()) socket.destroy(new Error('The embedded database stopped.'));
  }

  /** Resolves, with the cause if it crashed, once the thread has ended and its connections have been failed. */
  async function runThread(onReady?: () => void): Promise<Error | undefined> {
    let failure: Error | undefined;
    // Any that were opened since the last thread ended have had no answer.
    failConnections();
    thread = startThread({ task: 'serve', directory });
    thread.on('error', (error) => (failure = error));
    thread.on('message', (packet: Packet | Error | 'ready') => {
      if (packet === 'ready') return onReady?.();
      if (packet instanceof Error) {
        failure = packet;
        return;
      }
      const socket = sockets.get(packet.connection);
      if (packet.bytes) socket?.push(packet.bytes);
      else socket?.destroy(new Error('The embedded database rolled back a transaction that was left idle.'));
    });
    await new Promise((resolve) => thread.once('exit', resolve));
    failConnections();
    return failure;
  }

  async function supervise(firstRun: Promise<Error | undefined>): Promise<void> {
    let err = await firstRun;
    while (!closing) {
      log.error({ err }, 'The embedded database crashed and is being reopened');
      // New connections wait in the new thread's inbox, so it starts at once and only a failed start is slowed.
      let opened = false;
      err = await runThread(() => (opened = true));
      if (!opened) await sleep(reopenRetryMs);
    }
  }

  const unlock = await lockFolder(directory);
  try {
    await prepareFolder(directory);
    await new Promise<void>((resolve, reject) => {
      const firstRun = runThread(() => {
        supervising = supervise(firstRun);
        resolve();
      });
      void firstRun.then((cause) =>
        reject(new Error(`The database in ${directory} did not open: ${cause?.message}`)),
      );
    });
  } catch (error) {
    await unlock();
    throw error;
  }

  return {
    connect() {
      const connection = ++connections;
      const socket = new BridgeSocket((bytes) => thread.postMessage({ connection, bytes }, [bytes.buffer]));
      sockets.set(connection, socket);
      return socket.once('close', () => {
        sockets.delete(connection);
        thread.postMessage({ connection });
      });
    },
    close() {
      thread.postMessage('close');
      return (closing ??= supervising.then(unlock));
    },
  };
}
