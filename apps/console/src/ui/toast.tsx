import { type ReactNode, useEffect } from 'react';
import { forWhom, type Owner } from './whose';
import { Store, useStore } from '../api/store';
import { Icon } from './icon';

const SHOWN_MS = 5000;

const latest = new Store<{ text: string } | undefined>(undefined);

/** Says what was done, and for whom. */
export const announce = (done: string, owners?: readonly Owner[], goesLive = true): void =>
  latest.set({ text: owners ? `${done} ${forWhom(owners, goesLive)}.` : done });

export function Toast(): ReactNode {
  const toast = useStore(latest);
  useEffect(() => {
    const timer = setTimeout(() => latest.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div role="status">
      {toast && (
        <p className="toast">
          <Icon name="ok" /> {toast.text}
        </p>
      )}
    </div>
  );
}
