import { Store } from '../api/store';

/** What the user's last action did, while that is on show. */
export const announcement = new Store<{ text: string } | undefined>(undefined);
