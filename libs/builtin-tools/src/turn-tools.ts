// Tools that act on the turn itself, so the orchestrator runs them and they leave no invocation.
import { type CallIdentity, defineTool, structuredResult, type ToolDefinition } from '@toolyard/tool-kit';
import { z } from 'zod';

export interface TurnContext extends CallIdentity {
  finish(reply: string): void;
  /** What it finds is offered in the next steps. */
  findTools(query: string): Promise<{ name: string; description: string }[]>;
  /** Answers with the task's id. */
  startTask(instructions: string): Promise<string>;
}

type TurnTool = ToolDefinition<unknown, TurnContext>;

const common = { version: '1', family: 'turn', executionLocation: 'server', timeoutMs: 10_000 } as const;

export const finishTurn: TurnTool = defineTool({
  ...common,
  name: 'finish_turn',
  description: 'Ends the turn with your reply to the user.',
  retry: 'read-only',
  input: z.object({ reply: z.string().describe('What the user will read.') }),
  async execute({ reply }, turn: TurnContext) {
    turn.finish(reply);
    return structuredResult({ finished: true });
  },
});

export const searchTools: TurnTool = defineTool({
  ...common,
  name: 'search_tools',
  description: 'Finds more tools by what they do. Those that it finds can be called in your next step.',
  instruction:
    'You see only some of the tools. Call search_tools before you say that something cannot be done.',
  retry: 'read-only',
  input: z.object({ query: z.string().min(1).max(1000).describe('A few words for the job to be done.') }),
  execute: async ({ query }, turn: TurnContext) => structuredResult({ tools: await turn.findTools(query) }),
});

export const createTask: TurnTool = defineTool({
  ...common,
  name: 'create_task',
  description: 'Starts long work in the background for this user. You hear its result in a later turn.',
  instruction: 'A task sees nothing of this conversation, so give create_task every detail that it needs.',
  retry: 'transactional',
  requiresUser: true,
  input: z.object({
    instructions: z.string().min(1).max(16_000).describe('The whole job, complete in itself.'),
  }),
  execute: async ({ instructions }, turn: TurnContext) =>
    structuredResult({ task_id: await turn.startTask(instructions) }),
});
