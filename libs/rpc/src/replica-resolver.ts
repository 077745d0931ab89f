import { type ChannelOptions, experimental } from '@grpc/grpc-js';

const scheme = 'replicas';
const lookUpEveryMs = 5000;

/** grpc-js looks a name up again only when a connection ends, so a replica that was added would get no calls. */
class ReplicaResolver implements experimental.Resolver {
  readonly #dns: experimental.Resolver;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    target: experimental.GrpcUri,
    listener: experimental.ResolverListener,
    options: ChannelOptions,
  ) {
    this.#dns = experimental.createResolver({ ...target, scheme: 'dns' }, listener, options);
  }

  static getDefaultAuthority({ path }: experimental.GrpcUri) {
    return path;
  }

  updateResolution() {
    this.#timer ??= setInterval(() => this.#dns.updateResolution(), lookUpEveryMs).unref();
    this.#dns.updateResolution();
  }

  destroy() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#dns.destroy();
  }
}

experimental.registerResolver(scheme, ReplicaResolver);

/** The gRPC target of every replica behind `host:port`, or in a comma-separated list of IPv4 ones. */
export function replicasAt(address: string): string {
  return `${address.includes(',') ? 'ipv4' : scheme}:${address}`;
}
