import { Injectable } from '@nestjs/common';
import {
  authorize,
  type Caller,
  Catalog,
  type DeletePackage,
  demand,
  evolvePackage,
  exportPackage,
  type InstallPackage,
  isPackageEvent,
  type Package,
  packageIdsOf,
  requirePackage,
  type SwitchPackage,
  type UpdatePackage,
} from '@metaledger/catalog';
import { isObject } from '@metaledger/json';
import { CatalogReader, CommandBus, type Receipt, receiptOf } from '@metaledger/ledger';
import { readManifest, Refusal } from '@metaledger/model';
import {
  type BundleReply,
  hiddenTypes,
  isTrial,
  JsonText,
  ownJson,
  type ReadOptions,
  type Scope,
  scopeOf,
  textAt,
  type WriteOptions,
} from '@metaledger/requests';
import type * as Replies from './packages.replies';

export interface PackageName {
  packageId: string;
}

const rowOf = ({ manifest, enabled, writable, installedAt, updatedAt }: Package): Replies.PackageRow => ({
  manifest: structuredClone(manifest),
  status: enabled ? 'installed' : 'disabled',
  enabled,
  writable,
  installedAt: installedAt ?? null,
  updatedAt: updatedAt ?? null,
});

/** Packages themselves: installing, changing and reading them. */
type PackageCommand = InstallPackage | UpdatePackage | SwitchPackage | DeletePackage;

@Injectable()
export class PackagesService {
  constructor(
    private readonly catalog: Catalog,
    private readonly catalogs: CatalogReader,
    private readonly bus: CommandBus,
  ) {}

  async list(
    caller: Caller,
    request: ReadOptions & { enabled?: boolean; status?: string; type?: string } = {},
  ): Promise<Replies.Packages> {
    demand(caller, 'read');
    const catalog = await this.catalogs.at(caller, request, { types: [] });
    const packages = packageIdsOf(catalog)
      .map((id) => rowOf(requirePackage(catalog, id)))
      .filter(
        ({ enabled, status, manifest }) =>
          (request.enabled ?? enabled) === enabled &&
          (request.status ?? status) === status &&
          (request.type ?? manifest.type) === manifest.type,
      );
    return { packages, total: packages.length };
  }

  async get(caller: Caller, { packageId, ...options }: PackageName & ReadOptions): Promise<Replies.PackageRow> {
    demand(caller, 'read');
    return rowOf(requirePackage(await this.catalogs.at(caller, options, { types: [] }), packageId));
  }

  export(caller: Caller, request: PackageName & Scope): JsonText<BundleReply> {
    demand(caller, 'draft');
    const { catalog } = this;
    requirePackage(catalog, request.packageId);
    return JsonText.of(
      exportPackage(catalog, request.packageId, {
        organizationId: scopeOf(caller, request),
        excludeTypes: hiddenTypes(caller),
      }),
    );
  }

  install(
    caller: Caller,
    request: WriteOptions & { manifest: unknown; overwrite?: boolean; enabled?: boolean },
  ): Promise<Replies.PackageChanged> {
    return this.change(caller, 'installPackage', { ...request, packageId: textAt(request.manifest, 'id') }, () => {
      const manifest = readManifest(ownJson(request.manifest));
      return {
        kind: 'installPackage',
        packageId: manifest.id,
        manifest,
        overwrite: request.overwrite,
        enabled: request.enabled,
      };
    });
  }

  /** `patch` replaces whole top-level keys of the manifest. */
  update(caller: Caller, request: WriteOptions & PackageName & { patch: unknown }): Promise<Replies.PackageChanged> {
    return this.change(caller, 'updatePackage', request, () => {
      const given = ownJson(request.patch);
      const patch = isObject(given) && isObject(given.manifest) ? given.manifest : given;
      if (!isObject(patch))
        throw new Refusal('VALIDATION_ERROR', "A patch must be a JSON object with some of the manifest's keys.");
      return { kind: 'updatePackage', packageId: request.packageId, patch };
    });
  }

  enable(caller: Caller, request: WriteOptions & PackageName): Promise<Replies.PackageChanged> {
    return this.change(caller, 'enablePackage', request, () => ({
      kind: 'enablePackage',
      packageId: request.packageId,
    }));
  }

  disable(caller: Caller, request: WriteOptions & PackageName): Promise<Replies.PackageChanged> {
    return this.change(caller, 'disablePackage', request, () => ({
      kind: 'disablePackage',
      packageId: request.packageId,
    }));
  }

  /** Removes its items and drafts too. The reply is the package as it was. */
  delete(caller: Caller, request: WriteOptions & PackageName): Promise<Replies.PackageChanged> {
    return this.change(caller, 'deletePackage', request, () => ({
      kind: 'deletePackage',
      packageId: request.packageId,
    }));
  }

  private change(
    caller: Caller,
    kind: PackageCommand['kind'],
    request: WriteOptions & Partial<PackageName>,
    commandFor: () => PackageCommand,
  ): Promise<Replies.PackageChanged> {
    return this.bus.attempt(caller, kind, request, async () => {
      authorize(caller, 'change-packages', isTrial(request));
      const receipt = await this.bus.submit(caller, request, commandFor());
      return { ...rowOf(packageIn(receipt)), ...receiptOf(receipt, request) };
    });
  }
}

/** The package as its command left it, or as it was if that deleted it. The catalog may have moved on since. */
function packageIn({ decision: { result, effects }, ts }: Receipt<Package | undefined>): Package {
  const events = effects.map(({ event }) => event).filter(isPackageEvent);
  const row = events.reduce((was, event) => evolvePackage(was, event, ts), result) ?? result;
  if (!row) throw new Error('A command on a package was accepted without one.');
  return row;
}
