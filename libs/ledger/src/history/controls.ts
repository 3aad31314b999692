/** How a commit passed the controls on changes, or went round them. */
export interface Controls {
  force: boolean;
  override: boolean;
  /** The change request that it belongs to. */
  change?: string;
  /** Who had approved the change request that it merged. */
  approvers: readonly string[];
}

interface Controlled {
  force?: boolean;
  override?: boolean;
  events: readonly { event: string; change?: string; approvers?: readonly string[] }[];
}

export const controlsOf = ({ force = false, override = false, events }: Controlled): Controls => ({
  force,
  override,
  change: events.find(({ change }) => change !== undefined)?.change,
  approvers: events.find(({ event }) => event === 'ChangeMerged')?.approvers ?? [],
});

export interface ControlFilter extends Partial<Omit<Controls, 'approvers'>> {
  approver?: string;
}

export function passes(commit: Controlled, filter: ControlFilter): boolean {
  const controls = controlsOf(commit);
  return (
    (['force', 'override', 'change'] as const).every((key) => (filter[key] ?? controls[key]) === controls[key]) &&
    (filter.approver === undefined || controls.approvers.includes(filter.approver))
  );
}

/** The keys under which the index lists the commits that a filter asks for. */
export const controlKeys = ({ force, override, change, approver }: ControlFilter): string[] =>
  [
    force && 'force',
    override && 'override',
    change !== undefined && `change ${change}`,
    approver !== undefined && `by ${approver}`,
  ].filter((key) => typeof key === 'string');
