import type { CatalogTool } from '@toolyard/contracts';
import { validateIfQuick } from '@toolyard/json-schema';
import type { ToolResult } from '@toolyard/mcp-client';

/** Notes on a result how it breaks its tool's output schema. The tool has run, so nothing else changes or waits. */
export function flagOutputMismatch({ output_schema_json }: CatalogTool, result: ToolResult): void {
  if (output_schema_json === undefined) return;
  if (result.structured_content === undefined) {
    result.output_schema_mismatch = 'The tool has an output schema, and gave no structured content.';
    return;
  }
  const verdict = validateIfQuick(output_schema_json, result.structured_content);
  if (verdict?.kind !== 'invalid') return;
  result.output_schema_mismatch = `The structured content breaks the tool's output schema (${verdict.errors[0]?.message}).`;
}
