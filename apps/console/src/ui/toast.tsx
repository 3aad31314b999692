import { type ReactNode, useEffect } from 'react';
import { forWhom, type Owner } from './whose';
import { useStore } from '../api/store';
import { announcement } from '../state/announcement';
import { Icon } from './icon';

const SHOWN_MS = 5000;

/** Says what was done, and for whom. */
export const announce = (done: string, owners?: readonly Owner[], goesLive = true): void =>
  announcement.set({ text: owners ? `${done} ${forWhom(owners, goesLive)}.` : done });

export function Toast(): ReactNode {
  const toast = useStore(announcement);
  useEffect(() => {
    const timer = setTimeout(() => announcement.set(undefined), SHOWN_MS);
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
