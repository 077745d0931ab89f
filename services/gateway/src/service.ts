import type { Service } from '@toolyard/service-host';
import { type Settings, settings } from './config.ts';
import { serveConsole } from './console.ts';
import { serveDocs } from './docs.ts';
import { Admission } from './http/admission.ts';
import { drain, listen } from './http/lifecycle.ts';
import { mountRoutes } from './http/mount-routes.ts';
import { createServer } from './http/server.ts';
import { routes } from './routes/index.ts';

export const service: Service<Settings> = {
  name: 'gateway',
  calls: ['registry', 'executor', 'orchestrator'],
  settings,
  async start(values, host) {
    const app = createServer(values, host);
    const admission = new Admission(values);
    mountRoutes(app, routes, { host, settings: values, admission });
    await serveDocs(app);
    await app.register(serveConsole, { prefix: '/console' });
    await listen(app, values, host);
    host.own(app, () => drain(app, admission, values));
  },
};
