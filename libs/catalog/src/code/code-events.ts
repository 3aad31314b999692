import { noteDeployment } from '../identity/deployments';
import type { EventKinds } from '../state/event-kind';

/** Their bodies serve reads of the past. They never feed the live catalog, since each node loads its own code. */
export type CodeEvent =
  { event: 'CodeDeployed'; hash: string } | { event: 'CodeItemRecorded'; type: string; name: string; hash: string };

export const CODE_EVENTS: EventKinds<CodeEvent, 'indexed'> = {
  CodeDeployed: {
    replay: 'indexed',
    evolve: (catalog, { event }, { seq }) => noteDeployment(catalog, event.hash, seq),
  },
  CodeItemRecorded: { replay: 'never' },
};
