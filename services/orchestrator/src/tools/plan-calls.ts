// Decides, before a step is stored, which of the model's calls can run and under which ids.
import type { JSONObject, LanguageModelV3ToolCall } from '@ai-sdk/provider';
import {
  holdsInfinity,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
} from '@toolyard/json';
import { newId } from '@toolyard/postgres';
import type { Answer } from '../model/answer.ts';
import type { Dialect } from '../model/providers.ts';
import { notices } from '../prompts/notices.ts';
import type { Call, Step } from '../turns/turn.ts';
import { fingerprintOf } from './fingerprint.ts';
import { refusal } from './results.ts';
import { restoreKeys } from './shape-schema.ts';
import type { Tool } from './tool.ts';
import type { Toolbox } from './toolbox.ts';

// Arguments stay in the history, which every later request must be able to carry.
const maxDepth = 64;
const earlyEnds = new Set<string | undefined>(['length', 'content-filter']);

export function planStep(
  answer: Answer,
  { toolbox, dialect, maxCalls }: { toolbox: Toolbox; dialect: Dialect; maxCalls: number },
): Step['parts'] {
  let count = 0;
  return answer.parts.map((part) => {
    if (part.type !== 'tool-call') return part;
    const tool = toolbox.find(part.toolName);
    // Output that was cut short can still parse, as `{}` for one.
    const isCut = earlyEnds.has(answer.finishReason) && part === answer.parts.at(-1);
    const read = isCut ? undefined : readArguments(part.input, dialect);
    const call = recordCall(part, read?.input ?? {});

    if (++count > maxCalls) call.result = refusal(notices.tooManyCalls(maxCalls));
    else if (!tool) call.result = refusal(notices.noSuchTool(call.name));
    else if (!read) call.result = refusal(notices.malformedArguments);
    else if (read.isRounded) call.result = refusal(notices.inexactInteger);
    else Object.assign(call, address(tool, read.value));
    return call;
  });
}

function recordCall(
  { toolCallId, toolName, providerMetadata }: LanguageModelV3ToolCall,
  input: JSONObject,
): Call {
  // A made-up name goes back to the provider in the history, where it must be a legal one.
  const name = toolName.replace(/[^\w-]/g, '_').slice(0, 64) || '_';
  return {
    type: 'call',
    id: newId(),
    modelCallId: toolCallId,
    name,
    input,
    providerOptions: providerMetadata,
  };
}

/**
 * Never repairs `value`. `input` is a copy that any provider can be sent, with large integers as text. One that may
 * have been rounded is null there, or the model would copy the wrong digits from its history.
 */
function readArguments(
  json: string,
  { roundsIntegers }: Dialect,
): { value: JsonObject; input: JSONObject; isRounded: boolean } | undefined {
  try {
    const value = parseJson(json.trim() || '{}') ?? {};
    if (!isJsonObject(value) || nestsBeyond(value, maxDepth) || holdsInfinity(value)) return undefined;
    let isRounded = false;
    const plain = JSON.stringify(value, (_key, member: unknown) => {
      if (typeof member === 'string') return member.toWellFormed();
      // From 1e21 on, a rounded integer is written with an exponent, and so is read as a number.
      const isLarge = typeof member === 'bigint' || (typeof member === 'number' && Math.abs(member) >= 1e21);
      if (!isLarge || !roundsIntegers) return typeof member === 'bigint' ? String(member) : member;
      isRounded = true;
      return null;
    });
    return { value, input: JSON.parse(plain) as JSONObject, isRounded };
  } catch {
    return undefined;
  }
}

function nestsBeyond(value: Json, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => nestsBeyond(member, levels - 1));
}

function address(tool: Tool, written: JsonObject): Partial<Call> {
  const { runsOn, exposed, writes, aliases } = tool;
  const fingerprint = writes ? fingerprintOf(tool, written) : undefined;
  return { argumentsJson: stringifyJson(restoreKeys(written, aliases)), runsOn, exposed, fingerprint };
}
