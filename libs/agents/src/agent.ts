import { type Caller, may } from '@metaledger/catalog';

/** Who calls a tool, and from where. */
export interface Agent {
  caller: Caller;
  scope: { organizationId?: string; requestId: string };
  consoleUrl: string;
}

/** The caller with no role that could publish, approve, or reach a secret or a record. The gate then holds it to that. */
export function asAgent(caller: Caller): Caller {
  const has = { reader: may(caller, 'read'), author: may(caller, 'draft'), auditor: may(caller, 'audit') };
  const { name, organizationId, credential } = caller;
  return {
    name,
    organizationId,
    credential,
    roles: (['reader', 'author', 'auditor'] as const).filter((role) => has[role]),
  };
}
