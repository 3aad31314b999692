import type { EventKinds } from '../state/event-kind';

/** These serve reads of the past. They never feed the live catalog, since each node loads its own code. */
export type CodeEvent =
  { event: 'CodeDeployed'; hash: string } | { event: 'CodeItemRecorded'; type: string; name: string; hash: string };

export const CODE_EVENTS: EventKinds<CodeEvent> = {
  CodeDeployed: { replay: 'never' },
  CodeItemRecorded: { replay: 'never' },
};
