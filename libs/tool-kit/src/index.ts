export { defineTool, invalidArguments } from './define-tool.ts';
export {
  type CallIdentity,
  type ExecutionContext,
  structuredResult,
  type ToolDefinition,
  type ToolResult,
} from './tool-definition.ts';
export { type FunctionDefinition, ToolRegistry } from './tool-registry.ts';
