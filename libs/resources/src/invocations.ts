import {
  type Booking,
  type HourlyStats,
  type Invocation,
  type InvocationError,
  InvocationStatus,
  RetryPolicy,
} from '@toolyard/contracts';
import { anyObject, retryDescription, toolResultSchema } from './schemas.ts';
import { choice, count, flag, id, json, measure, nullable, resource, text, time } from './shape.ts';
import { tenantRef, userId } from './tenants.ts';

export const FailureResource = resource<InvocationError>(
  { title: 'Failure', description: 'Why a call or a turn did not succeed.' },
  {
    code: text('Stable. `tool_error` means that the tool itself reported it.', 'tool_error'),
    detail: text('A sentence that names the cause.', 'The tool reported an error.'),
  },
);

export const InvocationResource = resource<Invocation>(
  { title: 'Invocation', description: 'One call of a tool, and what became of it.' },
  {
    id: id('Also sent to the tool server, the same on every attempt.'),
    tenant_ref: tenantRef,
    tool: text('The name in the catalog.', 'storefront__place_cart'),
    tool_version: nullable(text("A built-in tool's version.", '1')),
    status: choice(
      InvocationStatus,
      '`failed`: the tool reported an error, a read got no answer, or a write is known not to have run. ' +
        '`unknown`: a write was sent and no answer came, so it may have happened.',
    ),
    retry: choice(RetryPolicy, retryDescription),
    attempts: count('How often it was tried.', 1),
    duration_ms: nullable(count('How long it ran.', 12)),
    arguments_json: nullable(
      json(
        anyObject('As sent. Null once erased, and for an end user unless `expose_result`.', {
          sku: 'kettle',
        }),
      ),
    ),
    result_json: nullable(json(toolResultSchema)),
    error: nullable(FailureResource),
    user_id: nullable(userId),
    session_id: nullable(id('The conversation in which a model made the call.')),
    turn_id: nullable(id('The turn in which a model made the call.')),
    expose_result: flag('Whether the end user may see the arguments and the result.'),
    note: nullable(text('What whoever denied or resolved it wrote.', 'Found order 1042.')),
    created_at: time('When it was asked for.'),
    expires_at: nullable(time('When its wait ends as `denied`.')),
  },
);

export const BookingResource = resource<Booking>(
  { title: 'Booking', description: 'What the built-in `create_booking` made.' },
  {
    id: id("The booking's id."),
    user_id: userId,
    starts_at: time('When it starts.'),
    title: text('What it is for.', 'Kettle repair'),
    notes: nullable(text('Anything else that the user said.', 'Ring twice.')),
  },
);

export const HourlyStatsResource = resource<HourlyStats>(
  { title: 'HourlyStats', description: "One hour of all tenants' calls." },
  {
    hour: time('When the hour began.'),
    calls: count('Calls made.', 1200),
    failures: count('Calls that failed.', 3),
    unknown: count('Writes left in doubt.', 0),
    latency_p50_ms: measure('Median duration, estimated from a histogram.', 42),
    latency_p95_ms: measure('95th percentile of duration, estimated from a histogram.', 180),
  },
);
