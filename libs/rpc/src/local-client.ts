import { ServiceError } from '@toolyard/service-error';
import {
  assembleClient,
  type CallContext,
  type Client,
  type Handlers,
  type ServiceDefinition,
  type StreamCall,
  type UnaryCall,
} from './contract.ts';
import { cancelled, deadlineExceeded } from './failures.ts';

/** Hears of a unary call as it begins, and says which context its handler gets. */
export type Observer = (
  rpc: string,
  context: CallContext,
) => { context: CallContext; end(failureCode?: string): void };

interface Hooks {
  /** Sees an error that no handler meant a caller to see, and says what the caller gets instead. */
  explain: (error: unknown, rpc: string, context: CallContext) => ServiceError;
  observe?: Observer;
}

/**
 * A client that calls its handlers directly, with the errors, deadlines and cancellation of gRPC.
 * The gRPC server calls through it too, so a handler cannot tell the two arrangements apart.
 */
export function createLocalClient<Service extends ServiceDefinition>(
  service: Service,
  handlers: Handlers<Service>,
  { explain, observe }: Hooks,
): Client<Service> {
  function translate(error: unknown, rpc: string, context: CallContext): ServiceError {
    if (error instanceof ServiceError) return error;
    if (context.signal?.aborted && error instanceof Error && error.name === 'AbortError') return cancelled();
    return explain(error, rpc, context);
  }

  return assembleClient(service, {
    unary({ name }, key) {
      const handler = handlers[key] as UnaryCall;
      const rpc = `${service.fullName}/${name}`;
      async function handle(request: unknown, context: CallContext) {
        const observation = observe?.(rpc, context);
        try {
          const response = await handler(request, observation?.context ?? context);
          observation?.end();
          return response;
        } catch (error) {
          const failure = translate(error, rpc, context);
          observation?.end(failure.code);
          throw failure;
        }
      }
      return (request, context = {}) => {
        // A signal and a timer cost more than the rest of the call, so only callers who ask for them pay.
        if (!context.signal && context.deadline === undefined) return handle(request, context);
        const scope = openScope(context);
        return scope.race(() => handle(request, scope.context)).finally(scope.close);
      };
    },

    stream({ name }, key) {
      const handler = handlers[key] as StreamCall;
      return async function* (request, context = {}) {
        const scope = openScope(context);
        let messages: AsyncIterator<unknown> | undefined;
        try {
          const iterator = (messages = handler(request, scope.context)[Symbol.asyncIterator]());
          for (;;) {
            const next = await scope.race(() => iterator.next());
            if (next.done) return;
            yield next.value;
          }
        } catch (error) {
          throw translate(error, `${service.fullName}/${name}`, scope.context);
        } finally {
          scope.abort();
          scope.close();
          // Lets the handler's own `finally` run. Nobody is left to hear of a failure there.
          messages?.return?.().catch(() => {});
        }
      };
    },
  });
}

/** Feeds the caller's signal and the deadline into the one signal that a handler sees. */
function openScope(outer: CallContext) {
  const controller = new AbortController();
  let interrupt: ((reason: unknown) => void) | undefined;
  const end = (reason: ServiceError) => {
    interrupt?.(reason);
    controller.abort(reason);
  };
  const abort = () => end(cancelled());

  const remainingMs = (outer.deadline ?? Infinity) - Date.now();
  const timer = remainingMs < 2 ** 31 ? setTimeout(() => end(deadlineExceeded()), remainingMs) : undefined;
  outer.signal?.addEventListener('abort', abort);
  if (remainingMs <= 0) end(deadlineExceeded());
  if (outer.signal?.aborted) abort();

  return {
    context: { ...outer, signal: controller.signal },
    abort,
    close: () => {
      clearTimeout(timer);
      outer.signal?.removeEventListener('abort', abort);
    },
    race: <Value>(start: () => Promise<Value>) =>
      new Promise<Value>((resolve, reject) => {
        controller.signal.throwIfAborted();
        interrupt = reject;
        start().then(resolve, reject);
      }),
  };
}
