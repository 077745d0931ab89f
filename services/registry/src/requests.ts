// Checks on what callers send. No message quotes a value, which may be a token in the wrong field.
import { type Json, parseJson } from '@toolyard/json';
import { isId } from '@toolyard/postgres';
import { type FieldError, ServiceError } from '@toolyard/service-error';
import { z } from 'zod';

/** Text that PostgreSQL stores unchanged, of at most `max` code points. */
export function text(max: number, min = 1): z.ZodString {
  const fits = (value: string) =>
    value.length >= min &&
    (value.length <= max || (value.length <= 2 * max && Array.from(value).length <= max));
  return z
    .string({ error: ({ input }) => (input === undefined ? 'is required' : 'must be text') })
    .refine(fits, `must have ${min} to ${max} characters`)
    .refine(
      (value) => value.isWellFormed() && !value.includes('\0'),
      'must not hold NUL or a lone surrogate',
    );
}

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.number(error).int({ error, abort: true }).min(min, error).max(max, error);
}

export const tenantRef = text(200);
export const userId = text(200);
export const label = text(200).regex(/\S/, 'must not be blank').trim();
export const url = text(2048).trim();
export const authToken = (min: number): z.ZodString =>
  text(8192, min).regex(/^[ -~]*$/, 'must be printable ASCII, since it travels in a header');

export function invalidRequest(errors: FieldError | FieldError[], subject = 'request'): ServiceError {
  const all = [errors].flat();
  const causes = all.slice(0, 5).map(({ path, message }) => `${path} ${message}`.trim());
  return new ServiceError(422, 'invalid_request', `The ${subject} is not valid: ${causes.join('; ')}.`, {
    errors: all,
  });
}

export function parseRequest<Value>(schema: z.ZodType<Value>, request: unknown, subject?: string): Value {
  const result = schema.safeParse(request);
  if (result.success) return result.data;
  throw invalidRequest(
    result.error.issues.map(({ path, message }) => ({ path: path.join('.'), message })),
    subject,
  );
}

export function parseJsonField(path: string, json: string): Json {
  try {
    return parseJson(json);
  } catch {
    throw invalidRequest({ path, message: 'must be JSON' });
  }
}

/** A malformed id becomes one that no row has, so that it is not found like any other. */
export function asId(id: string): string {
  return isId(id) ? id : '00000000-0000-0000-0000-000000000000';
}

export function notFound(what: string): ServiceError {
  return new ServiceError(404, `${what.replaceAll(' ', '_')}_not_found`, `There is no such ${what}.`);
}
