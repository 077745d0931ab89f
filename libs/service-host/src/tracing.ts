// Loaded only when an OTLP endpoint is set, so tracing costs nothing when it is off.
import {
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanStatusCode,
  type Tracer as SpanSource,
} from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Logger } from 'pino';
import type { Tracer } from './service.ts';

export interface Tracing {
  tracerFor(serviceName: string): Tracer;
  /** Exports what is still buffered. */
  close(): Promise<void>;
}

const propagator = new W3CTraceContextPropagator();
// It also bounds how long a collector that is down can hold up a process that is stopping.
const exportTimeoutMs = 3000;

export function startTracing(endpoint: string, log: Logger): Tracing {
  const url = `${endpoint.replace(/\/$/, '')}/v1/traces`;
  const batches = new BatchSpanProcessor(new OTLPTraceExporter({ url, timeoutMillis: exportTimeoutMs }));
  const reportLoss = (err: unknown) => log.warn({ err }, 'Spans did not reach OTEL_EXPORTER_OTLP_ENDPOINT');
  setGlobalErrorHandler(reportLoss);
  return {
    tracerFor(serviceName) {
      const resource = resourceFromAttributes({ 'service.name': `toolyard-${serviceName}` });
      return toTracer(new BasicTracerProvider({ resource, spanProcessors: [batches] }).getTracer('toolyard'));
    },
    close: () => batches.shutdown().catch(reportLoss),
  };
}

/** A parent travels as an argument, so no async context has to be tracked. */
function toTracer(source: SpanSource): Tracer {
  return {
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
  };
}
