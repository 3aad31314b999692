import type { Outcome } from './workload';

const TARGETS = { object: (body) => `datasource/${body.datasource}`, dataset: (body) => `object/${body.object}` };

/** The catalog, as plainly as it can be said. It shares no code with the real one. */
export class Model {
  violations: string[] = [];
  active = new Map();
  head = { seq: 0, hash: undefined };
  merges = { all: 0, underPolicy: 0 };
  private requiredApprovals = 0;
  private changes = new Map();
  private versions = new Map();
  private landed = new Map();

  apply({ hash, header: text, payload }) {
    const header = JSON.parse(text);
    const complain = (what) => this.violations.push(`seq ${header.seq}: ${what}`);
    if (header.seq !== this.head.seq + 1) complain(`follows seq ${this.head.seq}`);
    if (this.head.hash && header.prevHash !== this.head.hash) complain('does not continue the chain');
    if (this.landed.has(header.requestId)) complain(`repeats the command ${header.requestId}`);
    if (header.requestId) this.landed.set(header.requestId, header.seq);
    this.head = { seq: header.seq, hash };

    const bodies = payload.toString().split('\n');
    this.checkApprovals(header, complain);
    const before = new Map(this.versions);
    for (const event of header.events.filter(({ version }) => version)) {
      const key = `${event.type}/${event.name}`;
      const body = event.hash && JSON.parse(bodies.shift());
      // A renamed item's versions go on from the higher of its two names'.
      const inherited = event.renamedFrom ? before.get(`${event.type}/${event.renamedFrom}`) : 0;
      if (event.version !== Math.max(this.versions.get(key) ?? 0, inherited) + 1)
        complain(`gives ${key} the version ${event.version}`);
      this.versions.set(key, event.version);
      if (event.event === 'ItemDeleted') this.active.delete(key);
      else if (!event.event.startsWith('Draft')) this.active.set(key, body);
    }
    for (const [key, body] of this.active) {
      const target = TARGETS[key.split('/')[0]]?.(body);
      if (target && !this.active.has(target)) complain(`leaves ${key} naming the missing ${target}`);
    }
  }

  /** It counts approvals by itself, and does not believe what a merge says of them. */
  private checkApprovals({ events, actor, override }, complain) {
    let approvals = 0;
    for (const { event, change: name, type, policy } of events) {
      if (policy) this.requiredApprovals = policy.requiredApprovals ?? 0;
      if (event === 'ChangeOpened' && this.changes.has(name)) complain(`opens ${name} again`);
      if (event === 'ChangeOpened') this.changes.set(name, { authors: new Set(), approvers: new Set() });
      if (!name) continue;
      const change = this.changes.get(name);
      if (change.isMerged) complain(`adds to ${name} after its merge`);
      if (type) Object.assign(change, { approvers: new Set() }).authors.add(actor);
      if (event === 'ChangeApproved' && !change.authors.has(actor)) change.approvers.add(actor);
      if (event !== 'ChangeMerged') continue;
      [change.isMerged, approvals] = [true, change.approvers.size];
      this.merges.all++;
      if (this.requiredApprovals > 0) this.merges.underPolicy++;
    }
    if (approvals < this.requiredApprovals && !override && events.some(({ event }) => event.startsWith('Item')))
      complain('changes what is served without its approvals');
  }

  compareOutcomes(outcomes: Outcome[]) {
    for (const outcome of outcomes) {
      const seq = this.landed.get(outcome.id);
      if (outcome.told === 'committed' && seq !== outcome.seq)
        this.violations.push(`${outcome.id} was acknowledged at seq ${outcome.seq}, but is at ${seq}`);
      if (outcome.told === 'nothing' && seq !== undefined)
        this.violations.push(`${outcome.id} was said to change nothing, but is at seq ${seq}`);
    }
  }

  compareNode(name: string, head, { packages, identities, ...lists }) {
    const labels = (entries) => JSON.stringify(entries.map(([key, body]) => [key, body.label]).sort());
    const served = Object.entries(lists).flatMap(([plural, items]) =>
      (items as { name: string }[]).map((body) => [`${plural.slice(0, -1)}/${body.name}`, body]),
    );
    if (head.hash !== this.head.hash) this.violations.push(`${name} ends at another head`);
    if (labels(served) !== labels([...this.active])) this.violations.push(`${name} serves another catalog`);
  }
}
