// Loaded only when an OTLP endpoint is set, so tracing costs nothing when it is off.
import { defaultTextMapGetter, ROOT_CONTEXT, SpanStatusCode } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Tracer } from './service.ts';

export interface Tracing {
  tracer: Tracer;
  /** Exports what is still buffered. */
  close(): Promise<void>;
}

const propagator = new W3CTraceContextPropagator();

/** A parent travels as an argument, so no async context has to be tracked. */
export function startTracing(serviceName: string, endpoint: string): Tracing {
  const exporter = new OTLPTraceExporter({ url: `${endpoint.replace(/\/$/, '')}/v1/traces` });
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': `toolyard-${serviceName}` }),
    spanProcessors: [new BatchSpanProcessor(exporter)],
  });
  const source = provider.getTracer('toolyard');
  return {
    tracer: {
      start(name, traceparent, attributes) {
        const parent = propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
        const span = source.startSpan(name, { attributes }, parent);
        const { traceId, spanId, traceFlags } = span.spanContext();
        return {
          traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`,
          end({ attributes: learned = {}, failure } = {}) {
            span.setAttributes(learned);
            if (failure) span.setStatus({ code: SpanStatusCode.ERROR, message: failure });
            span.end();
          },
        };
      },
    },
    close: () => provider.shutdown(),
  };
}
