import { isObject, manifestSchema, without } from '@metaledger/catalog';
import { type JsonText, parseJson, Replies, textAt } from '@metaledger/service';
import { z } from 'zod';
import { ApiController, Routes } from '../http/api-controller';
import { BODY_LIMITS } from '../http/body-reader';
import { PastQuery, ReadQuery, WriteQuery } from '../http/common-dtos';
import { Choice, Flag, Json, parseEnvelope, Text } from '../http/dto';
import { GATE_ERRORS } from '../http/errors';
import { type Call, Route } from '../http/route';

class PackagesQuery extends PastQuery {
  @Flag('Only the packages that are, or are not, enabled') enabled?: boolean;
  @Choice('Only this status', ['installed', 'disabled']) status?: string;
  @Text("Only this type, as in the manifest's `type`") type?: string;
}

class InstallQuery extends WriteQuery {
  @Flag('Replaces the manifest of a package that is installed') overwrite?: boolean;
}

class InstallBody {
  @Json('The manifest') manifest?: unknown;
  @Flag('Replaces the manifest of a package that is installed') overwrite?: boolean;
  @Flag('False installs it disabled') enableOnInstall?: boolean;
  @Text("The commit's message") message?: string;
}

const installSchema = z.union([
  z.object({
    manifest: manifestSchema,
    overwrite: z.boolean().optional(),
    enableOnInstall: z.boolean().optional(),
    message: z.string().optional(),
  }),
  manifestSchema,
]);

type PackageCall<Query = WriteQuery> = Call<'packageId', Query>;

const READ = { method: 'GET', wrapped: true, errors: ['RESOURCE_NOT_FOUND'] } as const;
const CHANGE = {
  needs: 'change-packages',
  query: WriteQuery,
  reply: Replies.PackageChanged,
  wrapped: true,
  errors: ['RESOURCE_NOT_FOUND', 'NOT_OVERRIDABLE', 'VALIDATION_ERROR'],
} as const;

@ApiController()
export class PackagesController extends Routes {
  @Route({
    method: 'GET',
    path: 'packages',
    id: 'listPackages',
    summary: 'The packages',
    needs: 'read',
    query: PackagesQuery,
    reply: Replies.Packages,
    wrapped: true,
  })
  list({ caller, query }: Call<never, PackagesQuery>): Promise<Replies.Packages> {
    return this.service.packages.list(caller, query);
  }

  @Route({
    ...READ,
    path: 'packages/:packageId',
    id: 'getPackage',
    summary: 'One package',
    needs: 'read',
    query: PastQuery,
    reply: Replies.PackageRow,
  })
  get({ caller, params, query }: PackageCall<PastQuery>): Promise<Replies.PackageRow> {
    return this.service.packages.get(caller, { ...params, at: query.at });
  }

  @Route({
    ...READ,
    path: 'packages/:packageId/export',
    id: 'exportPackage',
    summary: "A package's active items as a bundle",
    needs: 'draft',
    query: ReadQuery,
    reply: Replies.Bundle,
  })
  export({ caller, options, params }: PackageCall<ReadQuery>): JsonText {
    return this.service.packages.export(caller, { ...options, ...params });
  }

  @Route({
    ...CHANGE,
    method: 'POST',
    path: 'packages',
    id: 'installPackage',
    summary: 'Installs a package',
    command: 'installPackage',
    creates: true,
    targetIn: (body) => ({ packageId: textAt(isObject(body) ? (body.manifest ?? body) : body, 'id') }),
    query: InstallQuery,
    body: { schema: installSchema, limit: BODY_LIMITS.item },
    status: 201,
    errors: ['RESOURCE_CONFLICT', 'NOT_OVERRIDABLE', 'VALIDATION_ERROR'],
  })
  install({ caller, options, query, body: bytes }: Call<never, InstallQuery>): Promise<Replies.PackageChanged> {
    const {
      manifest,
      overwrite = query.overwrite,
      enableOnInstall,
      message = options.message,
    } = parseEnvelope(InstallBody, enveloped(parseJson(bytes)));
    return this.service.packages.install(caller, {
      ...options,
      manifest,
      overwrite: overwrite && !options.createOnly,
      enabled: enableOnInstall,
      message,
    });
  }

  @Route({
    ...CHANGE,
    method: 'PATCH',
    path: 'packages/:packageId',
    id: 'updatePackage',
    summary: 'Replaces keys of the manifest',
    command: 'updatePackage',
    body: { schema: Replies.json, limit: BODY_LIMITS.item },
  })
  update({ caller, options, params, body }: PackageCall): Promise<Replies.PackageChanged> {
    return this.service.packages.update(caller, { ...options, ...params, patch: body });
  }

  @Route({
    ...CHANGE,
    method: 'PATCH',
    path: 'packages/:packageId/enable',
    id: 'enablePackage',
    summary: "Serves the package's items again",
    command: 'enablePackage',
  })
  enable({ caller, options, params }: PackageCall): Promise<Replies.PackageChanged> {
    return this.service.packages.enable(caller, { ...options, ...params });
  }

  @Route({
    ...CHANGE,
    method: 'PATCH',
    path: 'packages/:packageId/disable',
    id: 'disablePackage',
    summary: "Takes the package's items out of reads; they still resolve",
    command: 'disablePackage',
  })
  disable({ caller, options, params }: PackageCall): Promise<Replies.PackageChanged> {
    return this.service.packages.disable(caller, { ...options, ...params });
  }

  @Route({
    ...CHANGE,
    method: 'DELETE',
    path: 'packages/:packageId',
    id: 'deletePackage',
    summary: 'Removes a package with its items and drafts',
    command: 'deletePackage',
    errors: [...GATE_ERRORS, 'RESOURCE_NOT_FOUND'],
  })
  delete({ caller, options, params }: PackageCall): Promise<Replies.PackageChanged> {
    return this.service.packages.delete(caller, { ...options, ...params });
  }
}

/** A bare manifest may stand for `{manifest}`. */
function enveloped(body: unknown): unknown {
  if (!isObject(body) || 'manifest' in body) return body;
  return { manifest: without(body, ['overwrite', 'message']), overwrite: body.overwrite, message: body.message };
}
