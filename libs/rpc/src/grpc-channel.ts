import * as grpc from '@grpc/grpc-js';
import { service as healthService } from 'grpc-health-check';
import { assembleClient, type CallContext, type Client, type ServiceDefinition } from './contract.ts';
import { letDrainsOutlastKeepalive } from './draining-pings.ts';
import { cancelled, fromGrpcStatus, unavailable } from './failures.ts';
import { MultiplexedStream, multiplexMethod } from './multiplex.ts';
import { replicasAt } from './replica-resolver.ts';
import { channelOptions, type Tls, toGrpcMethod, toMetadata, withDependencies } from './wire.ts';

export interface ChannelSettings {
  /** `host:port`. Calls are balanced over every address of the host, or over a comma-separated list of IPv4 ones. */
  address: string;
  token: string;
  tls?: Tls;
  /** For a service, with the internal token: calls with no deadline and no signal share a stream. */
  multiplex?: boolean;
}

const healthTimeoutMs = 1000;

/** A connection to one service's replicas, made on first use and again whenever it breaks. */
export class GrpcChannel {
  readonly #grpc: grpc.Client;
  readonly #token: string;
  readonly #multiplex: boolean;
  #shared: MultiplexedStream | undefined;

  constructor({ address, token, tls, multiplex = false }: ChannelSettings) {
    letDrainsOutlastKeepalive();
    this.#token = token;
    this.#multiplex = multiplex;
    this.#grpc = new grpc.Client(
      replicasAt(address),
      tls ? grpc.credentials.createSsl(tls.ca, tls.key, tls.cert) : grpc.credentials.createInsecure(),
      {
        ...channelOptions,
        'grpc.service_config': JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
        'grpc.service_config_disable_resolution': 1,
        'grpc.initial_reconnect_backoff_ms': 100,
        'grpc.max_reconnect_backoff_ms': 1000,
        'grpc.dns_min_time_between_resolutions_ms': 1000,
        // Merchants' tokens cross this channel, so it never goes through a proxy named by the environment.
        'grpc.enable_http_proxy': 0,
      },
    );
  }

  client<Service extends ServiceDefinition>(service: Service): Client<Service> {
    const failure = (error: grpc.StatusObject, { signal }: CallContext) =>
      signal?.aborted && error.code === grpc.status.CANCELLED
        ? cancelled()
        : this.#explain(error, service.fullName);
    const callArguments = (
      method: grpc.MethodDefinition<unknown, unknown>,
      request: unknown,
      context: CallContext,
    ) =>
      [
        method.path,
        method.requestSerialize,
        method.responseDeserialize,
        request,
        toMetadata(this.#token, context),
        { deadline: context.deadline },
      ] as const;
    const connection = this.#grpc;

    return assembleClient(service, {
      unary: (definition) => {
        const method = toGrpcMethod(service, definition);
        const callShared = async (request: unknown, context: CallContext) =>
          method.responseDeserialize(
            await this.#sharedStream().call(method.path, method.requestSerialize(request), context),
          );
        const callAlone = (request: unknown, context: CallContext) =>
          new Promise((resolve, reject) => {
            if (context.signal?.aborted) throw cancelled();
            const cancel = () => call.cancel();
            const call = connection.makeUnaryRequest(
              ...callArguments(method, request, context),
              (error, response) => {
                context.signal?.removeEventListener('abort', cancel);
                if (error) reject(failure(error, context));
                else resolve(response);
              },
            );
            context.signal?.addEventListener('abort', cancel);
          });
        return (request, context = {}) =>
          this.#multiplex && !context.signal && context.deadline === undefined
            ? callShared(request, context)
            : callAlone(request, context);
      },

      stream(definition) {
        const method = toGrpcMethod(service, definition);
        return async function* (request, context = {}) {
          if (context.signal?.aborted) throw cancelled();
          const call = connection.makeServerStreamRequest(...callArguments(method, request, context));
          const cancel = () => call.cancel();
          // The loop below reports errors; this hears the one that our own cancelling causes after it.
          call.on('error', () => {});
          context.signal?.addEventListener('abort', cancel);
          try {
            yield* call;
          } catch (error) {
            throw failure(error as grpc.StatusObject, context);
          } finally {
            context.signal?.removeEventListener('abort', cancel);
            cancel();
          }
        };
      },
    });
  }

  /** Whether a replica takes our token and answers, and so does everything that it calls. */
  isHealthy(hearWhyNot?: (reason: string) => void): Promise<boolean> {
    const { path, requestSerialize, responseDeserialize } = healthService.Check!;
    return new Promise((resolve) => {
      this.#grpc.makeUnaryRequest<object, { status?: string }>(
        path,
        requestSerialize,
        responseDeserialize,
        { service: withDependencies },
        toMetadata(this.#token, {}),
        { deadline: Date.now() + healthTimeoutMs },
        (error, response) => {
          const isServing = response?.status === 'SERVING';
          if (!isServing) hearWhyNot?.(error?.details ?? 'It is not ready itself.');
          resolve(isServing);
        },
      );
    });
  }

  close(): void {
    this.#shared?.retire();
    this.#grpc.close();
  }

  #explain(status: grpc.StatusObject, serviceName: string) {
    const failure = fromGrpcStatus(status, serviceName);
    // Between services a refused token is the operator's fault, and a 401 would blame the partner's key.
    return this.#multiplex && failure.code === 'unauthorized' ? unavailable(serviceName, failure) : failure;
  }

  #sharedStream() {
    if (this.#shared?.takesCalls) return this.#shared;
    const { path, requestSerialize, responseDeserialize } = multiplexMethod;
    const metadata = toMetadata(this.#token, {});
    const stream = this.#grpc.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadata);
    return (this.#shared = new MultiplexedStream(stream, (error, name) => this.#explain(error, name)));
  }
}
