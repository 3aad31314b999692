import type { EventLog } from './event-log';
import { checkedEntry } from './format/entry';

/** Where the records of the `default` datasource are, for every node. With no such note, they are with the log. */
export interface Placed {
  event: 'DefaultPlaced';
  place: 'log' | 'database' | 'file';
  /** The mark of the file, if it is one. */
  mark?: number;
}

/** A record of the `placement` stream. The last one holds. */
export interface Placement {
  events: Placed[];
}

export async function lastPlaced(log: EventLog): Promise<Placed | undefined> {
  const { seq } = await log.head('placement');
  const [record] = seq === 0 ? [] : await log.readAt('placement', [seq], { payloads: false });
  return record && checkedEntry<Placement>(record).header.events[0];
}
