export { ServerConnection, type ToolCall } from './connection.ts';
export { findHeaderBindings, type HeaderBinding } from './header-bindings.ts';
export { listTools, type ToolList } from './list-tools.ts';
export type { CallAnswer, CallFailure, CallOutcome, ToolResult } from './outcome.ts';
export { sessionWorksUnder } from './session-check.ts';
export { callSettings, listSettings, type CallLimits, type ListLimits } from './settings.ts';
export type { Endpoint } from './wire.ts';
