// Moves CPU-heavy work off the event loop, without letting one owner's backlog delay the others.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { parentPort, Worker } from 'node:worker_threads';

interface Waiting<Job, Answer> {
  job: Job;
  startBy: number;
  resolve: (answer: Answer | undefined) => void;
  reject: (error: unknown) => void;
}

/** Partners take turns, and a partner's tenants share its turns. */
export interface Owner {
  partner_id: string;
  tenant_id?: string;
}

const idleMs = 60_000;

/** One thread that runs one job at a time. It starts on demand, ends when idle, and needs no closing. */
export class WorkerQueue<Job, Answer> {
  readonly #name: string;
  /** By partner and then by tenant, each in order of turn. */
  readonly #owners = new Map<string, Map<string | undefined, Waiting<Job, Answer>[]>>();
  #worker: Worker | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  /** `name` is that of a `NAME.worker.ts` which calls `answerJobs`. */
  constructor(name: string) {
    this.#name = name;
  }

  /** Owners take turns. A job that could not start within `maxWaitMs` is dropped, and gives `undefined`. */
  run(owner: Owner | string, job: Job): Promise<Answer>;
  run(owner: Owner | string, job: Job, maxWaitMs: number): Promise<Answer | undefined>;
  run(owner: Owner | string, job: Job, maxWaitMs = Infinity): Promise<Answer | undefined> {
    return new Promise((resolve, reject) => {
      const wasIdle = this.#owners.size === 0;
      const { partner_id, tenant_id }: Owner = typeof owner === 'string' ? { partner_id: owner } : owner;
      const tenants = this.#owners.get(partner_id) ?? new Map<string | undefined, Waiting<Job, Answer>[]>();
      const backlog = tenants.get(tenant_id) ?? [];
      backlog.push({ job, startBy: performance.now() + maxWaitMs, resolve, reject });
      this.#owners.set(partner_id, tenants.set(tenant_id, backlog));
      if (wasIdle) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    clearTimeout(this.#idleTimer);
    // A Map's iterator also visits what is added meanwhile, so setting an owner again sends it to the back.
    for (const [partner, tenants] of this.#owners) {
      const [tenant, backlog] = tenants.entries().next().value!;
      const next = backlog.shift();
      if (next && performance.now() > next.startBy) next.resolve(undefined);
      else if (next) await this.#ask(next.job).then(next.resolve, next.reject);
      tenants.delete(tenant);
      if (backlog.length > 0) tenants.set(tenant, backlog);
      this.#owners.delete(partner);
      if (tenants.size > 0) this.#owners.set(partner, tenants);
    }
    this.#worker?.unref();
    this.#idleTimer = setTimeout(() => this.#stop(), idleMs).unref();
  }

  async #ask(job: Job): Promise<Answer> {
    this.#worker ??= new Worker(createRequire(import.meta.url).resolve(`#workers/${this.#name}`), {
      execArgv: [],
    });
    try {
      this.#worker.ref();
      this.#worker.postMessage(job);
      const [answer] = await once(this.#worker, 'message');
      return answer as Answer;
    } catch (error) {
      // The thread threw or ran out of memory. That fails this job alone: the next gets a new thread.
      this.#stop();
      throw error;
    }
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/** The worker's side of a `WorkerQueue`. */
export function answerJobs(answer: (job: never) => unknown): void {
  parentPort?.on('message', (job) => parentPort?.postMessage(answer(job as never)));
}
