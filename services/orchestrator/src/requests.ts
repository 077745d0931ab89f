// Checks of what callers send. gRPC callers do not pass through the gateway.
import type { ChatMessage } from '@toolyard/contracts';
import { invalidRequest } from '@toolyard/service-error';

const maxIdLength = 200;
const maxKeyLength = 255;

export function checkId(path: 'user_id' | 'chat_id', id: string): string {
  if (!id || id.length > 2 * maxIdLength || Array.from(id).length > maxIdLength)
    throw invalidRequest(path, `must be 1 to ${maxIdLength} characters`);
  if (id.includes('\0') || !id.isWellFormed())
    throw invalidRequest(path, 'must be well-formed text without NUL');
  return id;
}

export function checkKey(key: string | undefined): string | undefined {
  if (key === '' || (key?.length ?? 0) > maxKeyLength)
    throw invalidRequest('idempotency_key', `must be 1 to ${maxKeyLength} characters`);
  return key;
}

export function checkMessage(message: string, maxLength: number): string {
  if (message.length > maxLength)
    throw invalidRequest('message', `is longer than the limit of ${maxLength} characters`);
  if (!message.trim()) throw invalidRequest('message', 'is empty');
  return message;
}

/** Parts a stateless turn's message from what came before it. */
export function splitMessages(
  all: ChatMessage[],
  maxLength: number,
): { message: string; messages: ChatMessage[] } {
  const last = all.findLast(({ role }) => role !== 'system');
  if (last?.role !== 'user') throw invalidRequest('messages', "must end with the user's");
  if (all.some(({ role }) => !['system', 'user', 'assistant'].includes(role)))
    throw invalidRequest('messages', 'must each have a role');
  return { message: checkMessage(last.text, maxLength), messages: all.filter((message) => message !== last) };
}
