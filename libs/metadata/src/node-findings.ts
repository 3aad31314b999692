import { Injectable } from '@nestjs/common';
import type { RawFinding } from '@metaledger/model';

/** The findings that depend on more than the catalog. Diagnostics and the boot log list them beside the catalog's. */
@Injectable()
export class NodeFindings {
  private readonly sources: (() => Promise<RawFinding[]>)[] = [];

  addSource(source: () => Promise<RawFinding[]>): void {
    this.sources.push(source);
  }

  /** A source that fails is left out, since diagnostics are served even while the log is away. */
  async all(): Promise<RawFinding[]> {
    const found = await Promise.all(this.sources.map((source) => source().catch(() => [])));
    return found.flat();
  }
}
