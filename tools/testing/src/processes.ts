// The built program, run as real processes that a test can kill, pause and restart.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Environment, type ServiceName, serviceNames } from '@toolyard/service-host';
import { createTestDatabase, type TestDatabase } from './database.ts';
import { freePort } from './ports.ts';
import { testSettings } from './settings.ts';
import { until } from './until.ts';

export const program =
  process.env.TEST_PROGRAM ?? fileURLToPath(new URL('../../../dist/toolyard.js', import.meta.url));

export interface ProcessOptions {
  /** A process for each service, which needs a PostgreSQL server. By default, whether `TEST_SPLIT` is set. */
  split?: boolean;
  /** Copies of each process. */
  replicas?: number;
  /** A new one by default, which `stop` removes. */
  database?: TestDatabase;
  settings?: Environment;
}

const children = new Set<ChildProcess>();
process.once('exit', () => children.forEach((child) => child.kill('SIGKILL')));

export class ServeProcess {
  readonly services: readonly ServiceName[];
  readonly env: Environment;
  output = '';
  #child: ChildProcess | undefined;

  constructor(services: readonly ServiceName[], env: Environment) {
    this.services = services;
    this.env = env;
  }

  get pid(): number {
    return this.#child!.pid!;
  }

  get url(): string {
    return `http://127.0.0.1:${this.env.TOOLYARD_PORT}`;
  }

  /** Where it answers `/metrics`, `/healthz` and `/readyz` for itself. */
  get probesUrl(): string {
    return `http://127.0.0.1:${this.env.TOOLYARD_METRICS_PORT}`;
  }

  get grpcAddress(): string {
    return `127.0.0.1:${this.env.TOOLYARD_GRPC_PORT}`;
  }

  get #running() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  async start(): Promise<void> {
    const from = this.output.length;
    const child = (this.#child = spawn(process.execPath, [program, 'serve', ...this.services], {
      env: this.env,
    }));
    children.add(child.once('exit', () => children.delete(child)));
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text: Buffer) => (this.output += text.toString()));
    await until(() => {
      if (!this.#running) throw new Error(`toolyard serve exited:\n${this.output.slice(from)}`);
      return this.output.includes('"msg":"Started"', from);
    }, 90_000);
  }

  /** Answers with the exit code once the process has gone. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    if (this.#running && this.#child!.kill(signal)) await once(this.#child!, 'exit');
    return this.#child?.exitCode ?? null;
  }
}

export interface Processes {
  /** The first gateway's origin. */
  url: string;
  all: ServeProcess[];
  running(service: ServiceName): ServeProcess[];
  /** Starts every process, and waits until each gateway is ready. */
  start(): Promise<void>;
  kill(signal?: NodeJS.Signals): Promise<void>;
  stop(): Promise<void>;
}

export async function startProcesses(options: ProcessOptions = {}): Promise<Processes> {
  const { split = Boolean(process.env.TEST_SPLIT), replicas = 1 } = options;
  const database = options.database ?? (await createTestDatabase());
  const shared = { PATH: process.env.PATH, ...testSettings, ...database.settings, ...options.settings };
  const all: ServeProcess[] = [];
  const running = (service: ServiceName) => all.filter(({ services }) => services.includes(service));

  for (const services of split ? serviceNames.map((name) => [name]) : [serviceNames]) {
    for (let replica = 0; replica < replicas; replica++) {
      const ports = {
        TOOLYARD_PORT: String(await freePort()),
        TOOLYARD_GRPC_PORT: String(await freePort()),
        TOOLYARD_METRICS_PORT: String(await freePort()),
      };
      all.push(new ServeProcess(services, { ...shared, ...ports }));
    }
  }
  if (split) {
    for (const name of serviceNames) {
      const address = running(name)
        .map(({ grpcAddress }) => grpcAddress)
        .join(',');
      for (const { env } of all) env[`TOOLYARD_${name.toUpperCase()}_ADDR`] = address;
    }
    await promisify(execFile)(process.execPath, [program, 'migrate'], { env: shared });
  }

  const processes: Processes = {
    url: running('gateway')[0]!.url,
    all,
    running,
    async start() {
      await Promise.all(all.map((each) => each.start()));
      for (const { url } of running('gateway'))
        await until(async () => (await fetch(`${url}/readyz`)).ok, 60_000);
    },
    async kill(signal) {
      await Promise.all(all.map((each) => each.kill(signal)));
    },
    async stop() {
      await processes.kill();
      if (!options.database) await database.remove();
    },
  };
  await processes.start().catch(async (error: unknown) => {
    await processes.stop();
    throw error;
  });
  return processes;
}
