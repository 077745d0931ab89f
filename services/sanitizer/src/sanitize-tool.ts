import type { SanitizedTool, SkippedTool } from '@toolyard/contracts';
import { canonicalJson, isJsonObject, parseJson } from '@toolyard/json';
import { findSchemaFaultSync } from '@toolyard/json-schema';
import type { ListedTool } from './read-tools.ts';
import { Review } from './review.ts';
import { reasonToRefuseName } from './rules/judge.ts';
import { deriveModelSchema } from './schema/model-schema.ts';

function describe({ name, title, original_description }: ListedTool, review: Review): string {
  const description = review.prose(original_description, 'the description');
  if (description) return description;
  review.note(
    'The tool has no usable description, so a model sees only its title or name. Say what it does.',
  );
  return review.prose(title, 'the title') || review.prose(name.replace(/[_./-]+/g, ' '), 'the name');
}

/** Compiles the tool's schema, which can take seconds: for worker threads only. */
export function sanitizeTool(listed: ListedTool): SanitizedTool | SkippedTool {
  const { title: _title, ...tool } = listed;
  const skip = (reason: string, detail: string): SkippedTool => ({ name: tool.name, reason, detail });
  const nameFault = reasonToRefuseName(tool.name);
  if (nameFault) return skip('invalid_name', `The name ${nameFault}.`);

  const schema = parseJson(tool.original_schema_json);
  if (!isJsonObject(schema)) return skip('invalid_schema', 'The input schema is not a JSON object.');
  const schemaFault = findSchemaFaultSync(tool.original_schema_json);
  if (schemaFault) return skip('invalid_schema', schemaFault);
  if (![schema.type ?? 'object'].flat().includes('object')) {
    return skip(
      'invalid_schema',
      'Arguments are an object, so the type of the input schema must be "object".',
    );
  }

  const review = new Review();
  const description = describe(listed, review);
  const { modelSchema, fault } = deriveModelSchema(schema, review);
  if (fault) return skip('unsafe_schema', fault);
  return { ...tool, description, input_schema_json: canonicalJson(modelSchema), notes: review.notes() };
}
