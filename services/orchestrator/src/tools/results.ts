// Turns what became of a call into what the model reads.
import { isDeepStrictEqual } from 'node:util';
import type { Invocation } from '@toolyard/contracts';
import { isJsonObject, type Json, parseJson, stringifyJson } from '@toolyard/json';
import { asData, notices } from '../prompts/notices.ts';
import type { CallResult } from '../turns/turn.ts';

export interface Image {
  mediaType: string;
  /** In base64. */
  data: string;
}

export interface ResultLimits {
  maxBytes: number;
  imageTypes: string[];
}

const maxImages = 4;
// A provider refuses the whole request over an image that is not what it claims, so its first bytes decide.
const imageSignatures = {
  iVBORw0KGg: 'image/png',
  '/9j/': 'image/jpeg',
  R0lGOD: 'image/gif',
  UklGR: 'image/webp',
};

export const refusal = (text: string): CallResult => ({ text, failed: true });

/** Images are shown while the turn runs, and are not kept in its history. */
export function describeInvocation(
  invocation: Invocation,
  limits: ResultLimits,
): { result: CallResult; images: Image[] } {
  const images: Image[] = [];
  const { status, result_json, error, note } = invocation;
  const data = (text: string | undefined) => (text ? quote('tool_result', text, limits.maxBytes) : '');
  const content = () => (result_json ? readContent(parseJson(result_json), limits.imageTypes, images) : '');
  const lines = (...parts: string[]) => parts.filter(Boolean).join('\n');

  function describe(): CallResult {
    switch (status) {
      case 'succeeded':
        return { text: data(content()) || notices.noContent };
      case 'failed':
        return refusal(lines(notices.failed, data(content() || error?.detail)));
      case 'denied':
        return refusal(lines(notices.denied, data(note)));
      case 'unknown':
        return { text: notices.unknownOutcome, failed: true, inDoubt: true };
      case 'awaiting_approval':
        return { text: notices.awaitingApproval };
      case 'awaiting_device':
        return { text: notices.awaitingDevice };
      default:
        return { text: notices.stillRunning };
    }
  }
  return { result: describe(), images };
}

/** Marks text as data, and cuts it to `maxBytes` with a notice. */
export function quote(tag: 'tool_result' | 'task_result', text: string, maxBytes: number): string {
  const total = Buffer.byteLength(text);
  if (total <= maxBytes) return asData(tag, text.toWellFormed());
  const { read, written } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return `${asData(tag, text.slice(0, read).toWellFormed())}\n${notices.cut(written, total)}`;
}

function readContent(result: Json, imageTypes: string[], images: Image[]): string {
  if (!isJsonObject(result)) return '';
  const blocks = Array.isArray(result.content) ? result.content : [];
  const texts = blocks.map((block) => readBlock(block, imageTypes, images)).filter(Boolean);
  const structured = result.structured_content;
  if (structured != null && !texts.some((text) => isJsonOf(structured, text)))
    texts.push(stringifyJson(structured));
  return texts.join('\n');
}

/** Most servers repeat their structured content as text. */
function isJsonOf(value: Json, text: string): boolean {
  try {
    return isDeepStrictEqual(parseJson(text), value);
  } catch {
    return false;
  }
}

function readBlock(block: Json, imageTypes: string[], images: Image[]): string {
  if (!isJsonObject(block)) return stringifyJson(block);
  const source = isJsonObject(block.resource) ? block.resource : block;
  const label = (...fields: (Json | undefined)[]) =>
    fields.filter((field) => typeof field === 'string').join(', ');
  if (typeof source.text === 'string') {
    return source === block ? source.text : `Resource ${label(source.uri)}:\n${source.text}`;
  }
  if (block.type === 'resource_link') return `Link: ${label(block.name, block.uri, block.description)}`;

  const data = source.data ?? source.blob;
  if (typeof data !== 'string') return stringifyJson(block);
  const mediaType = Object.entries(imageSignatures).find(([start]) => data.startsWith(start))?.[1];
  const isShown =
    block.type !== 'audio' && mediaType && imageTypes.includes(mediaType) && images.length < maxImages;
  if (!isShown) return notices.omitted(label(block.type, source.mimeType, source.uri));
  images.push({ mediaType, data });
  return `Image: ${label(mediaType, source.uri)}`;
}
