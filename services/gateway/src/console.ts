// Serves what tools/console builds. The pages hold no data: they read it from the API with the user's key.
import { createRequire } from 'node:module';
import path from 'node:path';
import fastifyStatic from '@fastify/static';
import { ServiceError } from '@toolyard/service-error';
import type { FastifyInstance } from 'fastify';

// It shows text from merchants, models and shoppers beside a partner key, so nothing inline or from elsewhere runs.
const contentPolicy = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

// Any path but an asset's is a page, which the console's own router finds.
const pages = ['/', '/*'];

function findBuild(): string | undefined {
  try {
    return path.dirname(createRequire(import.meta.url).resolve('#dist/console/index.html'));
  } catch {
    return undefined;
  }
}

export async function serveConsole(app: FastifyInstance): Promise<void> {
  const root = findBuild();
  if (!root) {
    for (const url of pages) {
      app.get(url, () => {
        throw new ServiceError(
          404,
          'not_found',
          'The console is not built. Run `npm run build`, then restart.',
        );
      });
    }
    return;
  }
  // No validators: they come from a file's size and time, which two releases' `index.html` can share.
  await app.register(fastifyStatic, {
    root,
    serve: false,
    preCompressed: true,
    etag: false,
    lastModified: false,
  });
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({
      'content-security-policy': contentPolicy,
      'cross-origin-opener-policy': 'same-origin',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
      vary: 'accept-encoding',
    });
  });
  // An asset's name holds the hash of its content.
  app.get<{ Params: { file: string } }>('/assets/:file(^[\\w-]+\\.\\w+$)', ({ params }, reply) =>
    reply.sendFile(`assets/${params.file}`, { maxAge: '1y', immutable: true }),
  );

  for (const url of pages) app.get(url, (_request, reply) => reply.sendFile('index.html'));
}
