import { setTimeout as sleep } from 'node:timers/promises';
import type { GrpcChannel } from '@toolyard/rpc';
import type { Knex } from 'knex';
import type { Logger } from 'pino';

interface Health {
  /** The process has started, is not stopping, and its database answers. */
  own: boolean;
  /** So does every service that it calls. */
  withDependencies: boolean;
}

interface Watched {
  db: Knex | undefined;
  channels: Map<string, GrpcChannel>;
  publish(health: Health): void;
}

const down: Health = { own: false, withDependencies: false };
const databasePingTimeoutMs = 2000;
const remindEveryMs = 30_000;

/** Knows whether a process can serve, and logs why when it cannot. */
export class HealthWatch {
  readonly #log: Logger;
  readonly #stopping: AbortSignal;
  /** For each dependency that is missing, when that was last logged. */
  readonly #missing = new Map<string, number>();
  #watched: Watched | undefined;
  #latest = down;

  constructor(log: Logger, stopping: AbortSignal) {
    this.#log = log;
    this.#stopping = stopping;
  }

  get latest(): Health {
    return this.#stopping.aborted ? down : this.#latest;
  }

  /** Answers once the first finding is published. */
  async start(watched: Watched): Promise<void> {
    this.#watched = watched;
    watched.publish(await this.check());
    void this.#keepPublishing(watched);
  }

  async check(): Promise<Health> {
    if (!this.#watched || this.#stopping.aborted) return down;
    const { db, channels } = this.#watched;
    const [own, ...called] = await Promise.all([
      !db || this.#ask('database', (hearWhyNot) => ping(db, hearWhyNot)),
      ...[...channels].map(([name, channel]) =>
        this.#ask(name, (hearWhyNot) => channel.isHealthy(hearWhyNot)),
      ),
    ]);
    this.#latest = { own, withDependencies: own && called.every(Boolean) };
    return this.latest;
  }

  async #ask(dependency: string, answers: (hearWhyNot: (reason: string) => void) => Promise<boolean>) {
    const isUp = await answers((reason) => {
      if (Date.now() - (this.#missing.get(dependency) ?? 0) < remindEveryMs || this.#stopping.aborted) return;
      this.#log.warn({ dependency, reason }, 'A dependency is not answering');
      this.#missing.set(dependency, Date.now());
    });
    if (isUp && this.#missing.delete(dependency)) this.#log.info({ dependency }, 'A dependency is answering');
    return isUp;
  }

  async #keepPublishing(watched: Watched) {
    while (!this.#stopping.aborted) {
      await sleep(this.#latest.withDependencies ? 1000 : 100, undefined, { ref: false });
      watched.publish(await this.check());
    }
  }
}

async function ping(db: Knex, hearWhyNot: (reason: string) => void) {
  try {
    await db.raw('select 1').timeout(databasePingTimeoutMs);
    return true;
  } catch (error) {
    hearWhyNot(String(error));
    return false;
  }
}
