import swagger, { type StaticDocumentSpec } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance } from 'fastify';
import { jsonType } from './http/errors.ts';
import { describeApi } from './openapi.ts';

// People paste keys into this page, so it may load from and send to this origin alone.
const contentPolicy =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";

export async function serveDocs(app: FastifyInstance): Promise<void> {
  const document = describeApi() as StaticDocumentSpec['document'];
  const text = JSON.stringify(document);
  app.get('/openapi.json', (_request, reply) => reply.type(jsonType).send(text));
  await app.register(async (docs) => {
    await docs.register(swagger, { mode: 'static', specification: { document } });
    await docs.register(swaggerUi, {
      routePrefix: '/docs',
      staticCSP: contentPolicy,
      theme: { title: 'Toolyard API' },
      uiConfig: { layout: 'BaseLayout', defaultModelsExpandDepth: 0 },
    });
  });
}
