import { createHash } from 'node:crypto';

/** What OpenAI, Anthropic and Gemini all accept as a tool's name. */
export const modelSafeName = /^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$/;
const maxNameLength = 64;
const maxNamespaceLength = 40;

function slug(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .split(/[^a-zA-Z0-9-]+/)
    .filter(Boolean)
    .join('_');
}

function withHash(stem: string, original: string, maxLength: number): string {
  const suffix = `_${createHash('sha256').update(original).digest('hex').slice(0, 8)}`;
  return stem.slice(0, maxLength - suffix.length).replace(/_$/, '') + suffix;
}

/** Holds no `__` and does not end in `_`, so servers with different namespaces never share a qualified name. */
export function namespaceOf(label: string, alwaysHash = false): string {
  const stem = slug(label)
    .toLowerCase()
    .replace(/^$/, 'server')
    .replace(/^(?![a-z])/, '_');
  const isFaithful = /^[\w -]+$/.test(label) && stem === label.toLowerCase().replaceAll(' ', '_');
  return isFaithful && !alwaysHash && stem.length <= maxNamespaceLength
    ? stem
    : withHash(stem, label, maxNamespaceLength);
}

/** Does not depend on the server's other tools, so adding one never renames another. */
export function qualify(namespace: string, name: string): string {
  const plain = `${namespace}__${name}`;
  return modelSafeName.test(plain)
    ? plain
    : withHash(`${namespace}__${slug(name) || 'tool'}`, name, maxNameLength);
}
