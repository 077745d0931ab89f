// Who is signed in. The key lives in this tab's sessionStorage and travels only in a header.
import { createPartnerClient, type PartnerClient } from '@toolyard/partner-client';
import { useSyncExternalStore } from 'react';

interface Session {
  key?: string;
  /** Why the last key stopped working. */
  reason?: string;
}

const storageName = 'toolyard.key';
const listeners = new Set<() => void>();
let session: Session = { key: sessionStorage.getItem(storageName) ?? undefined };

function change(next: Session) {
  session = next;
  if (next.key) sessionStorage.setItem(storageName, next.key);
  else sessionStorage.removeItem(storageName);
  for (const listener of listeners) listener();
}

export function signIn(key: string): void {
  if (/^[!-~]+$/.test(key)) change({ key });
  else signOut('That is not a key: it has characters that no key has.');
}

export function signOut(reason?: string): void {
  change({ reason });
}

export function takeKeyFromFragment(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  signIn(key);
}

export function onSessionChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useSession(): Session {
  return useSyncExternalStore(onSessionChange, () => session);
}

export function api(): PartnerClient {
  return createPartnerClient({ url: location.origin, key: session.key ?? '' });
}
