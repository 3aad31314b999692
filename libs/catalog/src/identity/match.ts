import { firstNameOf, isIdentity } from '@metaledger/model';
import { blockedAmong } from './moves';
import type { Names } from './names';

/** What one entry of a file, or of a past body, says about which thing it is. With only a name, it is whatever has that. */
export interface Claim {
  readonly name: string;
  /** With a generation, which may be `$0`, it is exactly that thing. Without one, it is the only thing that its source knows by that name. */
  readonly identity?: string;
  readonly renamedFrom?: string;
  /** Set if nothing can have been removed under the name `renamedFrom`, so that a new thing may take it as its first name. */
  readonly isNew?: boolean;
}

/** One space as it is before a command. */
export interface Present {
  readonly names: Names;
  /** The identity of what exists under a name. */
  identityOf(name: string): string | undefined;
  /** Whether the command may give another name to what exists under this one. */
  mayMove(name: string): boolean;
}

export const exactly = (identity: string): string => (identity.includes('$') ? identity : `${identity}$0`);

/** Decides which thing each claim is, by the strongest evidence first. No thing is given to two names. */
export function match(claims: readonly Claim[], present: Present): Map<string, string> {
  const matching = new Matching(claims, present);
  matching.byDeclaredRenames();
  matching.byIdentities();
  matching.byNames();
  return matching.given;
}

class Matching {
  readonly given = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly names: Names;

  constructor(
    private readonly claims: readonly Claim[],
    private readonly present: Present,
  ) {
    this.names = present.names;
  }

  byDeclaredRenames(): void {
    const { names, present } = this;
    const declared = this.claims.filter(({ name, renamedFrom = name }) => renamedFrom !== name);
    // Two entries that name one source both get it, so that the rename is refused with that reason.
    for (const { name, renamedFrom = '' } of this.due(declared)) this.put(name, present.identityOf(renamedFrom) ?? '');
    for (const { name } of declared) this.give(name, present.identityOf(name));
    // A server that starts with the new name then agrees with one that made the rename.
    const sources = new Set(this.claims.map(({ name }) => name));
    for (const { name, renamedFrom: from = '', isNew = false } of declared) {
      const isUnknown =
        !names.stepAt(from) && present.identityOf(from) === undefined && isIdentity(from) && !from.includes('$');
      if (isUnknown && (isNew || sources.has(from))) this.give(name, from);
    }
  }

  byIdentities(): void {
    const stated = this.claims.flatMap(({ name, identity }) =>
      identity === undefined ? [] : { name, identity: this.sharpened(identity) },
    );
    // First come those that name exactly one thing, and then those that were renamed at their source.
    for (const { name, identity } of stated) if (identity.includes('$')) this.give(name, this.meantBy(identity));
    for (const { name, identity } of stated)
      if (!identity.includes('$') && identity !== name) this.giveBearer(name, identity);

    // Another server may have the same names with another past, so these move only what would be lost otherwise.
    const unrenamed = new Set(stated.filter(({ name, identity }) => identity === name).map(({ name }) => name));
    const plain = this.claims.filter(
      ({ name, identity }) => identity === undefined && !this.names.stepAt(name)?.redeployed,
    );
    const staying = new Set([...unrenamed, ...plain.map(({ name }) => name)]);
    for (const name of unrenamed) if (!staying.has(this.liveNameOf(name) ?? name)) this.give(name, name);
    for (const name of staying) this.give(name, this.present.identityOf(name));
    for (const name of unrenamed) for (const bearer of this.names.bearersOf(name)) this.give(name, bearer);
  }

  byNames(): void {
    const { names, present, claims } = this;
    for (const { name } of claims) this.give(name, present.identityOf(name) ?? names.at(name));
    // What a deployment of earlier code had pushed aside comes back with the later code.
    for (const { name } of claims.filter((claim) => names.stepAt(claim.name)?.redeployed))
      this.give(
        name,
        names.bearersOf(name).find((identity) => !this.taken.has(identity) && names.lastNameOf(identity) === name),
      );
    for (const { name } of claims) if (!this.given.has(name)) this.put(name, names.fresh(name, this.taken));
  }

  /** A rename is due if its source exists, it has not been made, and its new name is free or is given up by another. */
  private due(declared: readonly Claim[]): Claim[] {
    const { names, present } = this;
    const due = declared.filter(({ name, renamedFrom = '' }) => {
      const holder = present.identityOf(name);
      const isMade =
        holder !== undefined && names.namesOf(holder).includes(renamedFrom) && !names.stepAt(name)?.redeployed;
      return !isMade && present.identityOf(renamedFrom) !== undefined && present.mayMove(renamedFrom);
    });
    const moves = due.map((claim) => ({ claim, from: claim.renamedFrom ?? '', to: claim.name }));
    const blocked = blockedAmong(moves, ({ to }) => present.identityOf(to) !== undefined);
    return moves.filter((move) => !blocked.has(move)).map(({ claim }) => claim);
  }

  /** Where an earlier export has moved a name, one that knows only one thing by that name is an older release. */
  private sharpened(identity: string): string {
    return [...this.names.stepsOf(identity)].some(({ exported }) => exported) ? exactly(identity) : identity;
  }

  /** Two servers may have numbered one thing differently under version 0.2.0. */
  private meantBy(stated: string): string {
    const [{ names }, first] = [this, firstNameOf(stated)];
    if (stated === exactly(first)) return first;
    if (names.bearersOf(first).includes(stated) || names.nameOf(stated) !== undefined) return stated;
    const isOpen = (identity: string): boolean =>
      this.liveNameOf(identity) !== undefined && !this.claims.some((claim) => claim.identity === identity);
    const reserved = [...names.stepsOf(first)].flatMap(({ identity, reservation }) => (reservation && identity) ?? []);
    return reserved.find(isOpen) ?? stated;
  }

  /** The source's first name for a thing may be one that it only took later here. */
  private giveBearer(name: string, first: string): void {
    const live = this.names.bearersOf(first).filter((identity) => this.liveNameOf(identity) !== undefined);
    const own = live.filter((identity) => identity === this.present.identityOf(name) || identity === first);
    const others = live.filter((identity) => firstNameOf(identity) !== first);
    for (const identity of [...own, ...others, first]) this.give(name, identity);
  }

  private liveNameOf(identity: string): string | undefined {
    const name = this.names.nameOf(identity);
    return name !== undefined && this.present.identityOf(name) === identity ? name : undefined;
  }

  private give(name: string, identity: string | undefined): void {
    if (identity === undefined || this.given.has(name) || this.taken.has(identity)) return;
    const from = this.liveNameOf(identity) ?? name;
    if (from === name || this.present.mayMove(from)) this.put(name, identity);
  }

  private put(name: string, identity: string): void {
    this.given.set(name, identity);
    this.taken.add(identity);
  }
}
