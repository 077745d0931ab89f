import { randomUUID } from 'node:crypto';
import type { SanitizerServiceDefinition, SanitizeToolsResponse } from '@toolyard/contracts';
import { WorkerQueue } from '@toolyard/json-schema';
import type { Handlers } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import type { Settings } from './config.ts';
import { namespaceOf } from './names.ts';
import { rulesVersion } from './rules-version.ts';
import type { Answer, Job } from './sanitizer.worker.ts';

export function sanitizerRpc(settings: Settings): Handlers<typeof SanitizerServiceDefinition> {
  const limits = {
    maxBytes: settings.TOOLYARD_MAX_SCHEMA_BYTES,
    maxDepth: settings.TOOLYARD_MAX_SCHEMA_DEPTH,
  };
  const thread = new WorkerQueue<Job, unknown>('sanitizer');
  return {
    async sanitizeTools(request, { signal }) {
      const namespace =
        request.label === undefined ? undefined : namespaceOf(request.label, request.hash_label);
      const response: SanitizeToolsResponse = {
        rules_version: `${rulesVersion}-${limits.maxBytes}-${limits.maxDepth}`,
        namespace,
        tools: [],
        skipped: [],
      };
      if (request.tools_json === '[]') return response;

      // Requests take turns batch by batch, so a short list never waits for the whole of a long one.
      const owner = randomUUID();
      const run = async <Asked extends Job>(job: Asked): Promise<Answer<Asked>> => {
        signal?.throwIfAborted();
        return (await thread.run(owner, job)) as Answer<Asked>;
      };
      const list = await run({
        toolsJson: request.tools_json,
        namespace,
        reservedNames: request.reserved_names,
        limits,
      });
      if (!list) throw new ServiceError(422, 'invalid_request', 'tools_json must be a JSON array.');
      response.skipped = list.skipped;
      for (const batch of list.batches) {
        for (const verdict of await run(batch)) {
          if ('reason' in verdict) response.skipped.push(verdict);
          else response.tools.push(verdict);
        }
      }
      return response;
    },
  };
}
