// A tool list as registering would leave it, by the sanitizer's and the registry's own code.
import { reservedNames } from '@toolyard/builtin-tools';
import type { SanitizedTool } from '@toolyard/contracts';
import { isJsonObject, parseJson, stringifyJson, type Json } from '@toolyard/json';
import type { ToolList } from '@toolyard/mcp-client';
import { settleTool } from '@toolyard/registry';
import { sanitizerRpc, service as sanitizer } from '@toolyard/sanitizer';
import { readSettings } from '@toolyard/service-host';
import type { Survey, ToolReport } from './report.ts';

const minWords = 4;
// Chinese and Japanese put no spaces between words.
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

function isThin(description: string): boolean {
  return [...segmenter.segment(description)].filter(({ isWordLike }) => isWordLike).length < minWords;
}

function adviseOn(tool: SanitizedTool, schema: Json, twin: string | undefined): string[] {
  const advice: string[] = [];
  // An empty description already has the sanitizer's note.
  if (tool.original_description.trim() && isThin(tool.description)) {
    advice.push('The description is too short to choose by. Say what the tool does and when to use it.');
  } else if (twin) {
    advice.push(`The description is the same as that of ${twin}, so a model cannot tell them apart.`);
  }
  const properties = isJsonObject(schema) && isJsonObject(schema.properties) ? schema.properties : {};
  const bare = Object.entries(properties).filter(
    ([, member]) => !(isJsonObject(member) && member.description),
  );
  if (bare.length > 0) advice.push(`Describe these arguments: ${bare.map(([name]) => name).join(', ')}.`);
  return advice;
}

export async function previewCatalog(
  list: ToolList,
  label: string,
): Promise<Pick<Survey, 'tools' | 'skipped'>> {
  const { tools, skipped } = await sanitizerRpc(readSettings(sanitizer.settings, process.env)).sanitizeTools(
    { label, tools_json: stringifyJson(list.tools), reserved_names: reservedNames },
    {},
  );
  // The timeout is the operator's to set, and is not reported.
  const influences = { server: { label, enable_tools: true }, defaultTimeoutMs: 0 };
  const firstDescribed = new Map<string, string>();
  const reports = tools.map((tool): ToolReport => {
    const { name, qualified_name, description, retry, approval_json, notes } = settleTool(
      tool,
      influences,
    ).shown;
    const input_schema = parseJson(tool.input_schema_json);
    const twin = firstDescribed.get(description);
    firstDescribed.set(description, twin ?? name);
    const approval = parseJson(approval_json) as string;
    return {
      name,
      qualified_name,
      description,
      input_schema,
      retry,
      approval,
      notes,
      advice: adviseOn(tool, input_schema, twin),
    };
  });
  return { tools: reports, skipped: [...skipped, ...list.skipped] };
}
