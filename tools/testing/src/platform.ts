// Services started inside the test's own process, and reached through real gRPC clients.
import { type Client, GrpcChannel, type ServiceDefinition } from '@toolyard/rpc';
import {
  type Environment,
  type RunningHost,
  type Service,
  type ServiceName,
  serviceNames,
  startHost,
} from '@toolyard/service-host';
import type { Knex } from 'knex';
import { loadServices } from '../../cli/src/services.ts';
import { createTestDatabase } from './database.ts';
import { freePort } from './ports.ts';
import { internalToken, testSettings } from './settings.ts';
import { until } from './until.ts';

export interface PlatformOptions {
  /** These, and whatever they call. All six by default. */
  services?: ServiceName[];
  settings?: Environment;
}

export interface Platform {
  /** The gateway's origin. */
  url: string;
  grpcAddress: string;
  /** For looking at what is stored, and for backdating rows. */
  readonly db: Knex;
  /** Every line logged so far. */
  log: string[];
  client<Contract extends ServiceDefinition>(contract: Contract, token?: string): Client<Contract>;
  /** Stops cleanly, and starts again on the same data. */
  restart(changedSettings?: Environment): Promise<void>;
  stop(): Promise<void>;
}

async function withCalled(names: readonly ServiceName[]): Promise<Service[]> {
  const services = await loadServices(names);
  const all = new Set(services.flatMap(({ name, calls }) => [name, ...calls]));
  return all.size === services.length ? services : withCalled([...all]);
}

export async function startPlatform({ services: names, settings }: PlatformOptions = {}): Promise<Platform> {
  const services = await withCalled(names ?? serviceNames);
  const database = await createTestDatabase();
  const [httpPort, grpcPort] = [await freePort(), await freePort()];
  const env = {
    ...testSettings,
    ...database.settings,
    TOOLYARD_PORT: String(httpPort),
    TOOLYARD_GRPC_PORT: String(grpcPort),
    ...settings,
  };
  const grpcAddress = `127.0.0.1:${grpcPort}`;
  const channels = new Map<string, GrpcChannel>();
  const log: string[] = [];
  const logTo = {
    write(line: string) {
      log.push(line);
      if (process.env.TEST_LOG) process.stderr.write(line);
    },
  };

  let currentDb: () => Knex;
  const watched = services.map((service): Service => ({
    ...service,
    start(values, host) {
      currentDb = () => host.db;
      return service.start(values, host);
    },
  }));
  const start = () => startHost({ services: watched, env, allInOne: true, logTo });
  let host: RunningHost = await start().catch(async (error: unknown) => {
    await database.remove();
    throw error;
  });

  function channelFor(token: string) {
    if (!channels.has(token)) channels.set(token, new GrpcChannel({ address: grpcAddress, token }));
    return channels.get(token)!;
  }

  return {
    url: `http://127.0.0.1:${httpPort}`,
    grpcAddress,
    get db() {
      return currentDb();
    },
    log,
    client: (contract, token = internalToken) => channelFor(token).client(contract),
    async restart(changedSettings) {
      await host.stop();
      Object.assign(env, changedSettings);
      host = await start();
      for (const channel of channels.values()) await until(() => channel.isHealthy());
    },
    async stop() {
      for (const channel of channels.values()) channel.close();
      await host.stop();
      await database.remove();
    },
  };
}
