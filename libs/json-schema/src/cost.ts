// Upper bounds on the work of a validation, which decide whether it may run on the event loop.
import { isJsonObject, type Json, type JsonObject } from '@toolyard/json';
import { checkedFormats } from './compile.ts';
import { mapSubschemas, resolvePointer } from './subschemas.ts';

export interface SchemaCost {
  /** Checks that one value can meet, with references expanded. Infinite when there is no bound. */
  checks: number;
  /** All patterns together take at most `patternSteps * length ** patternDegree` steps on one string. */
  patternSteps: number;
  patternDegree: number;
}

export interface ValueSize {
  nodes: number;
  characters: number;
  longestText: number;
  hasBigints: boolean;
  tooDeep: boolean;
}

// Each is about a millisecond at the very worst, and far less in practice.
const maxChecks = 100_000;
const maxPatternSteps = 1_000_000;
const charactersPerNode = 64;

export function isQuick(cost: SchemaCost, size: ValueSize): boolean {
  return (
    cost.checks * (size.nodes + size.characters / charactersPerNode) <= maxChecks &&
    cost.patternSteps * size.nodes * (size.longestText + 1) ** cost.patternDegree <= maxPatternSteps
  );
}

// Anything deeper could overflow the stack while it is checked or sent to a worker.
const maxDepth = 500;

export function measure(
  value: Json,
  size: ValueSize = { nodes: 0, characters: 0, longestText: 0, hasBigints: false, tooDeep: false },
  depth = 0,
): ValueSize {
  size.nodes++;
  if (typeof value === 'string') {
    size.characters += value.length;
    size.longestText = Math.max(size.longestText, value.length);
  } else if (typeof value === 'bigint') size.hasBigints = true;
  else if (depth > maxDepth) size.tooDeep = true;
  else if (Array.isArray(value)) for (const item of value) measure(item, size, depth + 1);
  else if (isJsonObject(value)) {
    for (const key in value) measure(value[key] ?? null, measure(key, size), depth + 1);
  }
  return size;
}

const patternToken = /\\[pPu]\{[\w=]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?|(?:[*+?]|\{\d+,?\d*\})\??|./gs;

/**
 * Bounds backtracking by multiplying the choices that a pattern offers: an open repeat has one for each
 * character. A repeated group that holds choices, or a backreference, has no polynomial bound.
 */
function patternCost(pattern: string): { steps: number; degree: number } {
  let choices = 1;
  let degree = 0;
  let length = pattern.length;
  let anchored = pattern.startsWith('^');
  const groups: { choices: number; degree: number; length: number }[] = [];
  let closed: (typeof groups)[number] | undefined;
  for (const [token] of pattern.matchAll(patternToken)) {
    const repeated = closed;
    closed = token === ')' ? groups.pop() : undefined;
    if (/^\\[1-9k]|^\\[pPu]\{\d/.test(token)) return { steps: Infinity, degree };
    if (token.startsWith('(')) groups.push({ choices, degree, length });
    else if (token === '|' || token.startsWith('?')) {
      choices *= 2;
      anchored &&= token !== '|' || groups.length > 0;
    } else if (/^[*+]|^\{\d/.test(token)) {
      if (repeated && (repeated.choices < choices || repeated.degree < degree || repeated.length < length)) {
        return { steps: Infinity, degree };
      }
      const [, least = '0', most = least] = /^\{(\d+)(?:,(\d*))?/.exec(token) ?? ['', '0', ''];
      length += Number(least) * (repeated ? pattern.length : 1);
      if (most === '') degree++;
      else choices *= Number(most) - Number(least) + 1;
    }
  }
  return { steps: choices * length, degree: anchored ? degree : degree + 1 };
}

// Ajv copies its list of errors after each failed reference, which makes those checks dearer.
const referenceFactor = 10;
const maxExpandedSubschemas = 1000;

export function estimateCost(root: Json): SchemaCost {
  const cost: SchemaCost = { checks: 1, patternSteps: 0, patternDegree: 0 };
  let subschemas = 0;
  let hasReferences = false;
  let hasNestedIds = false;

  const addPattern = ({ steps, degree }: { steps: number; degree: number }): void => {
    cost.patternSteps += steps;
    cost.patternDegree = Math.max(cost.patternDegree, degree);
  };
  const visit = (schema: JsonObject): null => {
    // Recursion and exponential expansion both end here.
    if (++subschemas > maxExpandedSubschemas || schema.$dynamicRef || schema.$recursiveRef)
      cost.checks = Infinity;
    if (cost.checks > maxChecks) return null;
    hasNestedIds ||= schema !== root && '$id' in schema;
    const listed = [
      schema.enum,
      schema.const,
      schema.required,
      schema.dependentRequired,
      schema.dependencies,
    ];
    for (const list of listed) cost.checks += list === undefined ? 0 : measure(list).nodes;
    for (const members of [schema.properties, schema.allOf, schema.anyOf, schema.oneOf, schema.prefixItems]) {
      cost.checks += Object.keys(members ?? {}).length;
    }
    cost.checks += schema.uniqueItems ? 20 : 1;
    for (const pattern of [schema.pattern, ...Object.keys(schema.patternProperties ?? {})]) {
      if (typeof pattern === 'string' && cost.patternSteps <= maxPatternSteps)
        addPattern(patternCost(pattern));
    }
    if (checkedFormats.some((name) => name === schema.format)) {
      addPattern({ steps: 1, degree: schema.format === 'email' ? 2 : 1 });
    }
    if (typeof schema.$ref === 'string') {
      hasReferences = true;
      const target = resolvePointer(root, schema.$ref);
      if (isJsonObject(target)) visit(target);
      else cost.checks = Infinity;
    }
    mapSubschemas(schema, visit);
    return null;
  };

  if (isJsonObject(root)) visit(root);
  // A nested `$id` changes what a pointer means, so the expansion above may have followed the wrong ones.
  if (hasReferences) cost.checks *= hasNestedIds ? Infinity : referenceFactor;
  return cost;
}
