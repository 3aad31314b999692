import { api } from './calls';
import { type ClientOptions, MetaledgerClient } from './client';
import { type FeedMessage, follow } from './follow';
import { type CatalogChange, LocalCopy, type Update } from './local-copy';
import type { ItemBody } from './replies';

export type { CatalogChange };

export interface SyncOptions extends ClientOptions {
  /** Told why the copy cannot follow the server for now, and of what a subscriber throws. */
  onError?: (error: unknown) => void;
}

/** A local copy of what a caller is served. Its bodies are shared between reads, so do not edit them. */
export interface SyncedCatalog {
  /** The last commit that it took. One that changes nothing served does not count. */
  readonly seq: number;
  /** False while it cannot follow the server. It goes on answering from what it has. */
  readonly connected: boolean;
  get<Type extends string>(type: Type, name: string): ItemBody<Type> | undefined;
  /** In order of name. */
  list<Type extends string>(type: Type): readonly ItemBody<Type>[];
  /** The listener is called once a change is applied. The result unsubscribes it. */
  subscribe(listener: (change: CatalogChange) => unknown): () => void;
  close(): Promise<void>;
}

/** Resolves once the copy is whole, or rejects if the first try fails. From then on it tries again until it is closed. */
export async function syncCatalog({ onError, ...options }: SyncOptions): Promise<SyncedCatalog> {
  const [copy, stop] = [new LocalCopy(), new AbortController()];
  const listeners = new Set<(change: CatalogChange) => unknown>();
  let [isWhole, connected] = [false, false];
  const messages = follow(new MetaledgerClient(options), api.get('/meta/_watch', { query: { bodies: true } }), {
    signal: stop.signal,
    outlastsRefusals: true,
    onOpen: () => (connected = true),
    onFailure(error) {
      connected = false;
      if (!isWhole) throw error;
      onError?.(error);
    },
  });
  const take = ({ data }: FeedMessage): CatalogChange => copy.apply(JSON.parse(data) as Update);
  const tell = async (listener: (change: CatalogChange) => unknown, change: CatalogChange): Promise<void> => {
    try {
      await listener(change);
    } catch (error) {
      onError?.(error);
    }
  };
  const keepUp = async (): Promise<void> => {
    for await (const message of messages) {
      if (stop.signal.aborted) return;
      const change = take(message);
      if (change.changed.length + change.removed.length > 0)
        for (const listener of [...listeners]) void tell(listener, change);
    }
  };

  take((await messages.next()).value as FeedMessage);
  isWhole = true;
  const following = keepUp();
  return {
    get seq() {
      return copy.seq;
    },
    get connected() {
      return connected && !stop.signal.aborted;
    },
    get: <Type extends string>(type: Type, name: string) => copy.get(type, name) as ItemBody<Type> | undefined,
    list: <Type extends string>(type: Type) => copy.list(type) as readonly ItemBody<Type>[],
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close() {
      stop.abort();
      return following;
    },
  };
}
