const NONE: ReadonlySet<string> = new Set();

/** Item keys by topic. */
export class TopicIndex {
  private readonly members = new Map<string, Set<string>>();

  get(topic: string): ReadonlySet<string> {
    return this.members.get(topic) ?? NONE;
  }

  has(topic: string): boolean {
    return this.members.has(topic);
  }

  move(key: string, from: readonly string[], to: readonly string[]): void {
    if (from.length === to.length && from.every((topic, at) => topic === to[at])) return;
    for (const topic of from) {
      const members = this.members.get(topic);
      if (members?.delete(key) && members.size === 0) this.members.delete(topic);
    }
    for (const topic of to) this.members.set(topic, (this.members.get(topic) ?? new Set<string>()).add(key));
  }
}
