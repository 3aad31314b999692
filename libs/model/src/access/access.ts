import type { Resolve } from '../references/reference';
import { type Governed, type Holder, ObjectAccess } from './object-access';

/** What a holder of some permission sets may do with records. Enforcement, explanations, reviews and audits all ask this. */
export class Access {
  readonly resolve: Resolve = (_, name) => this.to(name)?.object;
  private readonly objects = new Map<string, ObjectAccess | undefined>();

  constructor(
    private readonly governed: (object: string) => Governed | undefined,
    readonly holder: Holder,
  ) {}

  to(name: string): ObjectAccess | undefined {
    if (this.objects.has(name)) return this.objects.get(name);
    const governed = this.governed(name);
    const access = governed && new ObjectAccess(this, governed);
    if (access) this.objects.set(name, access);
    return access;
  }
}
