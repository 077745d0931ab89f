import type { TurnView } from './turn.ts';

export interface Watch {
  /** Resolves at once if the turn has changed since the last call, and else when it does or the time is up. */
  changed(timeoutMs?: number): Promise<void>;
  close(): void;
}

/** The turns that this process is running, for its callers to follow with no query. */
export class Board {
  readonly #views = new Map<string, TurnView>();
  readonly #watchers = new Map<string, Set<() => void>>();

  get(id: string): TurnView | undefined {
    return this.#views.get(id);
  }

  /** The turns that a caller here is waiting on, wherever they run. */
  get watchedIds(): string[] {
    return [...this.#watchers.keys()];
  }

  post(view: TurnView): void {
    this.#views.set(view.turn.id, view);
    this.notify(view.turn.id);
  }

  remove(view: TurnView): void {
    const { id } = view.turn;
    if (this.#views.get(id) === view) this.#views.delete(id);
    this.notify(id);
  }

  notify(id: string): void {
    this.#watchers.get(id)?.forEach((wake) => wake());
  }

  watch(id: string, signal: AbortSignal | undefined): Watch {
    let dirty = false;
    let resume: (() => void) | undefined;
    const wake = () => {
      dirty = true;
      resume?.();
    };
    const watchers = this.#watchers.get(id) ?? new Set();
    this.#watchers.set(id, watchers.add(wake));
    signal?.addEventListener('abort', wake);
    return {
      async changed(timeoutMs) {
        signal?.throwIfAborted();
        if (!dirty) {
          const timer = timeoutMs === undefined ? undefined : setTimeout(wake, timeoutMs);
          await new Promise<void>((resolve) => (resume = resolve));
          clearTimeout(timer);
        }
        dirty = false;
        signal?.throwIfAborted();
      },
      close: () => {
        signal?.removeEventListener('abort', wake);
        watchers.delete(wake);
        if (watchers.size === 0) this.#watchers.delete(id);
      },
    };
  }
}
