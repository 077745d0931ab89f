// Every page, each in a chunk of its own that is fetched when a link to it is hovered or focused.
import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
  redirect,
  type Router,
  type RouteComponent,
} from '@tanstack/react-router';
import { Crashed, NotFound } from './shell/dead-ends.tsx';
import { Root } from './shell/root.tsx';

const root = createRootRoute({ component: Root });

const page = <Path extends string, Filter extends string = never>(
  path: Path,
  load: () => Promise<{ default: RouteComponent }>,
  filters: Filter[] = [],
) =>
  createRoute({
    getParentRoute: () => root,
    path,
    component: lazyRouteComponent(load),
    validateSearch: (search: Record<string, unknown>) =>
      Object.fromEntries(filters.map((name) => [name, search[name] || undefined])) as {
        [Name in Filter]?: string;
      },
  });

// Written inside `addChildren`, every path would be inferred as `any`, and no link would be checked.
const pages = [
  page('/', () => import('./overview/overview-page.tsx'), ['hours']),
  page('/tenants', () => import('./tenants/tenants-page.tsx'), ['q']),
  page('/tenants/$ref', () => import('./tenants/tenant-page.tsx')),
  page('/servers', () => import('./tenants/servers-page.tsx'), ['status']),
  page('/imports/$id', () => import('./tenants/job-page.tsx')),
  page('/playground', () => import('./playground/playground-page.tsx'), ['tenant', 'mode', 'tool']),
  page('/inbox', () => import('./invocations/inbox-page.tsx')),
  page('/log', () => import('./invocations/log-page.tsx'), ['tenant', 'tool', 'status']),
  page('/log/$ref/$id', () => import('./invocations/invocation-page.tsx')),
  page('/settings/keys', () => import('./settings/keys-page.tsx')),
  page('/settings/webhooks', () => import('./settings/webhooks-page.tsx')),
  page('/settings/webhooks/$id', () => import('./settings/deliveries-page.tsx')),
  page('/settings/policies', () => import('./settings/policies-page.tsx')),
  page('/settings/audit', () => import('./settings/audit-page.tsx')),
  page('/settings/account', () => import('./settings/account-page.tsx')),
  createRoute({
    getParentRoute: () => root,
    path: '/settings',
    beforeLoad: (): never => {
      throw redirect({ to: '/settings/keys', replace: true });
    },
  }),
] as const;
const routeTree = root.addChildren(pages);

export function createConsoleRouter(): Router<typeof routeTree> {
  return createRouter({
    routeTree,
    basepath: '/console',
    defaultPreload: 'intent',
    defaultNotFoundComponent: NotFound,
    defaultErrorComponent: Crashed,
    // The default reads values as JSON, which would turn the ref `1e3` into 1000.
    parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
    stringifySearch(search: Record<string, string | undefined>) {
      const given = Object.entries(search).filter((entry): entry is [string, string] => Boolean(entry[1]));
      return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
    },
  });
}

declare module '@tanstack/react-router' {
  interface Register {
    router: Router<typeof routeTree>;
  }
}
