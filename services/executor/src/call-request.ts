import { hash } from 'node:crypto';
import type { InvokeRequest } from '@toolyard/contracts';
import {
  canonicalJson,
  holdsInfinity,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
} from '@toolyard/json';
import { isId } from '@toolyard/postgres';
import { invalidRequest, ServiceError } from '@toolyard/service-error';
import { invalidArguments } from '@toolyard/tool-kit';

const maxNameLength = 255;
const maxNoteLength = 4000;

/** Refuses text that the database would refuse or change. */
function checkText(path: string, text: string | undefined, maxLength: number): void {
  if (text === undefined) return;
  if (text.length > maxLength) throw invalidRequest(path, `is over the limit of ${maxLength} characters`);
  if (text.includes('\0') || !text.isWellFormed())
    throw invalidRequest(path, 'may not hold NUL or a lone surrogate');
}

function checkName(path: string, text: string | undefined): void {
  if (text === '') throw invalidRequest(path, 'may not be empty');
  checkText(path, text, maxNameLength);
}

export function checkNote(note: string | undefined): void {
  checkText('note', note, maxNoteLength);
}

export function checkSize(subject: string, json: string, maxBytes: number): void {
  // A UTF-16 unit takes at most three bytes, so short text needs no counting.
  if (json.length * 3 <= maxBytes || Buffer.byteLength(json) <= maxBytes) return;
  throw new ServiceError(
    413,
    'too_large',
    `The size of the ${subject} is over the limit of ${maxBytes} bytes.`,
  );
}

/** Checks all that can be checked without knowing the tool, and answers with the arguments. */
export function readCallRequest(request: InvokeRequest, maxArgumentsBytes: number): JsonObject {
  checkName('tool', request.tool);
  checkName('user_id', request.user_id);
  checkName('idempotency_key', request.idempotency_key);
  if (request.turn_call) {
    for (const field of ['invocation_id', 'session_id', 'turn_id'] as const) {
      if (!isId(request.turn_call[field])) throw invalidRequest(`turn_call.${field}`, 'must be a UUID');
    }
  }
  const json = request.arguments_json || '{}';
  checkSize('arguments', json, maxArgumentsBytes);
  let value: Json;
  try {
    value = parseJson(json);
  } catch {
    throw invalidArguments([{ path: '', message: 'they are not JSON' }]);
  }
  if (!isJsonObject(value)) throw invalidArguments([{ path: '', message: 'they must be a JSON object' }]);
  if (holdsInfinity(value)) throw invalidArguments([{ path: '', message: 'a number is too large' }]);
  return value;
}

/** Equal for two requests that ask for the same thing, whatever the order of their keys. */
export function digestRequest({ tool, user_id, approved = false }: InvokeRequest, given: JsonObject): string {
  try {
    return hash('sha256', canonicalJson([tool, user_id, approved, given]), 'base64url');
  } catch {
    throw invalidArguments([{ path: '', message: 'they are nested too deeply' }]);
  }
}
