import { credentialsIn } from '@metaledger/catalog';
import { isObject, without } from '@metaledger/json';
import {
  annotation,
  assertOrganizationId,
  type Definition,
  describeItem,
  distinctManifests,
  EXTENSION,
  type Finding,
  type Identities,
  isPinned,
  itemKey,
  itemRef,
  type ItemRef,
  type Manifest,
  type MetadataType,
  openBundle,
  type Origin,
  present,
  readItem,
  Refusal,
  sectionIgnored,
  type TypeRegistry,
} from '@metaledger/model';
import { NotText } from '@metaledger/platform/files/text';
import { type FileFlaw, Unreadable } from './errors';
import type { Document } from './formats/document';
import { IdentityFiles } from './identity-files';

export interface Place {
  file: string;
  /** The line of a dotted path within the item. */
  lineOf(path: string): number;
  text?: string;
}

export interface SourceItem extends Place {
  ref: ItemRef;
  definition: Definition;
  packageId?: string;
  pinned: boolean;
  identities?: Identities;
  /** The file's name within its folder of definitions. Replies may show it, so it holds no server path. */
  definedIn: string;
}

interface Found extends Place {
  type: MetadataType;
  name: string | undefined;
  input: unknown;
  identities?: Identities;
  packageId?: string;
  definedIn: string;
}

/** What has been read from definition files, and what could not be. */
export class Sources {
  readonly problems: FileFlaw[] = [];
  /** Data files that look like no definition, and were passed over. */
  readonly skipped: string[] = [];
  /** Findings about a file as a whole. */
  readonly warnings: (Finding & { file: string; line: number })[] = [];
  readonly extensions: SourceItem[] = [];
  readonly identityFiles: IdentityFiles;
  packages: Manifest[] = [];
  private readonly byKey = new Map<string, SourceItem>();

  constructor(
    readonly types: TypeRegistry,
    readonly origin: Origin,
  ) {
    this.identityFiles = new IdentityFiles(types);
  }

  get items(): SourceItem[] {
    return [...this.byKey.values()];
  }

  find(ref: ItemRef): SourceItem | undefined {
    return this.byKey.get(itemKey(ref));
  }

  /** Notes a failure as a problem of a file, so that one bad file hides no other. */
  note(file: string, line: number, error: unknown): void {
    const { code, message } = error as NodeJS.ErrnoException;
    if (error instanceof Unreadable) this.problems.push({ file, line: error.line, message });
    else if (error instanceof Refusal || error instanceof NotText) this.problems.push({ file, line, message });
    else if (code === undefined) throw error;
    else
      this.problems.push({
        file,
        line,
        message: code === 'ENOENT' ? 'There is no such file or folder.' : `It cannot be read (${code}).`,
      });
  }

  addPackages(manifests: readonly Manifest[], file: string): void {
    // Code passes no gate, and its manifests are written to the log too.
    for (const manifest of this.origin === 'code' ? manifests : []) {
      for (const { path, message, hint } of credentialsIn({ type: 'package', name: manifest.id }, manifest))
        this.problems.push({ file, line: 1, message: `The manifest at ${path}: ${message} ${hint}` });
    }
    this.packages = distinctManifests([...this.packages, ...manifests]);
  }

  addBundle(document: Document, file: string, definedIn: string): void {
    const { manifest, packages, entries, ignored = [] } = openBundle(this.types, document.value);
    this.addPackages(packages, file);
    for (const warning of present(sectionIgnored(ignored))) this.warnings.push({ ...warning, file, line: 1 });
    for (const { type, path, input, name, identities } of entries) {
      const lineOf = (inner: string): number => document.lineOf(`${path}.${inner}`.split('.'));
      this.addItem({
        type,
        name,
        input,
        identities,
        packageId: manifest?.id,
        file,
        definedIn,
        lineOf,
        text: document.text,
      });
    }
  }

  addItem({ type, name: given, input, packageId, ...place }: Found): void {
    try {
      if (given === undefined) throw new Refusal('INVALID_REQUEST', `This ${type.name} must be an object with a name.`);
      const organizationId = annotation(input, '_organizationId');
      if (organizationId !== undefined) assertOrganizationId(organizationId);
      const isUnnamed = type.name === EXTENSION && isObject(input) && input.name === undefined;
      const name = isUnnamed ? this.freeName(given, organizationId) : given;
      const ref = itemRef(type.name, name, organizationId);
      const twin = this.find(isObject(input) && typeof input.name === 'string' ? { ...ref, name: input.name } : ref);
      if (twin)
        throw new Refusal(
          'INVALID_REQUEST',
          `The ${describeItem(twin.ref)} is defined twice: here and in ${twin.file}:${twin.lineOf('name')}.`,
        );
      const definition = readItem(
        type,
        name,
        isObject(input) && '$schema' in input ? without(input, ['$schema']) : input,
        this.origin,
      );
      const item = {
        ...place,
        ref,
        definition,
        pinned: isPinned(input),
        packageId: annotation(input, '_packageId') ?? packageId,
      };
      this.byKey.set(itemKey(ref), item);
      if (type.name === EXTENSION && this.origin === 'code') this.extensions.push(item);
    } catch (error) {
      this.note(place.file, place.lineOf('name'), error);
    }
  }

  /** One object may have several extensions, which need no names. */
  private freeName(wanted: string, organizationId: string | undefined): string {
    let name = wanted;
    for (let copy = 2; this.find(itemRef(EXTENSION, name, organizationId)); copy++) name = `${wanted}_${copy}`;
    return name;
  }
}
