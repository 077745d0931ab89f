import type { Route } from '../http/route.ts';
import { mcpRoute } from '../mcp/route.ts';
import { openAiRoutes } from '../openai/routes.ts';
import { activityRoutes } from './activity.ts';
import { adminRoutes } from './admin.ts';
import { chatRoutes } from './chat.ts';
import { conversationRoutes } from './conversations.ts';
import { fleetRoutes } from './fleet.ts';
import { invocationRoutes } from './invocations.ts';
import { adminKeyRoutes, keyRoutes } from './keys.ts';
import { operationRoutes } from './operations.ts';
import { tenantRoutes } from './tenants.ts';
import { toolServerRoutes } from './tool-servers.ts';

/** In the order that the documentation shows them. */
export const topics: { name: string; description: string; routes: Route[] }[] = [
  {
    name: 'Tool servers',
    description: "Each merchant's MCP servers, and the settings of their tools.",
    routes: toolServerRoutes,
  },
  { name: 'Invocations', description: 'Calls of tools, and what became of them.', routes: invocationRoutes },
  { name: 'Conversations', description: 'Sessions, turns and background tasks.', routes: conversationRoutes },
  {
    name: 'Standard clients',
    description: 'MCP, OpenAI-compatible chat and the AI SDK.',
    routes: [mcpRoute, ...openAiRoutes, ...chatRoutes],
  },
  { name: 'Tenants', description: 'Your merchants.', routes: tenantRoutes },
  { name: 'Fleet', description: 'Work on many merchants at once.', routes: fleetRoutes },
  { name: 'Activity', description: 'Events, webhooks, usage and the audit trail.', routes: activityRoutes },
  { name: 'Keys', description: 'Keys for you, your agents and your end users.', routes: keyRoutes },
  { name: 'Admin', description: "The operator's calls.", routes: [...adminRoutes, ...adminKeyRoutes] },
  { name: 'Operations', description: 'Probes and metrics.', routes: operationRoutes },
];

export const routes = topics.flatMap((topic) => topic.routes);
