import { parseJson } from '@toolyard/json';
import { invalidRequest } from '@toolyard/service-error';
import { z } from 'zod';
import { checkSize } from './call-request.ts';
import { answeredWith } from './endings.ts';
import type { Ending } from './store/invocation-row.ts';

const contentItem = z
  .looseObject({ type: z.string() })
  .refine((item) => item.type !== 'text' || typeof item.text === 'string', {
    path: ['text'],
    error: 'must be text',
  });

const deviceResult = z.object({
  content: z.array(contentItem),
  structured_content: z.unknown().optional(),
  is_error: z.boolean().optional(),
});

/** The ending that a device's result gives its invocation. A device is as untrusted as a server. */
export function readDeviceResult(json: string, maxBytes: number): Ending {
  checkSize('result', json, maxBytes);
  let parsed;
  try {
    parsed = deviceResult.safeParse(parseJson(json));
    if (parsed.success) {
      const { is_error = false, ...result } = parsed.data;
      return { ...answeredWith({ result, isError: is_error }), attempts: 1 };
    }
  } catch {
    throw invalidRequest('result', 'is not JSON, or is nested too deeply');
  }
  const { path, message } = parsed.error.issues[0]!;
  throw invalidRequest(['result', ...path].join('.'), `is not valid (${message})`);
}
