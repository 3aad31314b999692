import { Delete, Get, Patch, Post } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  CreatesOnly,
  EditQuery,
  GATE_ERRORS,
  Input,
  Operation,
  Requires,
  Returns,
  ViewQuery,
} from '@metaledger/http';
import { WriteQuery } from '@metaledger/http/dto';
import { validBody } from '@metaledger/http/dto/validation';
import { isObject, without } from '@metaledger/json';
import type { RefusedTarget } from '@metaledger/ledger';
import { BundleReply, json, JsonText, parseJson, textAt } from '@metaledger/requests';
import { InstallDto, InstallQuery, installSchema, PackagesQuery } from './packages.dto';
import * as Replies from './packages.replies';
import { type PackageName, PackagesService } from './packages.service';

const MANIFEST = { id: 'com.example.notes', name: 'Notes', version: '1.0.0' };
const CHANGE_ERRORS = ['RESOURCE_NOT_FOUND', 'NOT_OVERRIDABLE', 'VALIDATION_ERROR'] as const;

const packageNamedIn = (body: unknown): RefusedTarget => ({
  packageId: textAt(isObject(body) ? (body.manifest ?? body) : body, 'id'),
});

/** A bare manifest may stand for `{manifest}`. */
function enveloped(body: unknown): unknown {
  if (!isObject(body) || 'manifest' in body) return body;
  return { manifest: without(body, ['overwrite', 'message']), overwrite: body.overwrite, message: body.message };
}

@ApiController('Packages', 'packages')
export class PackagesController {
  constructor(private readonly packages: PackagesService) {}

  @Get()
  @Operation('listPackages', 'The packages')
  @Requires('read')
  @Returns(Replies.Packages, { wrapped: true })
  list(@Input({ query: PackagesQuery }) { caller, request }: Call<PackagesQuery>): Promise<Replies.Packages> {
    return this.packages.list(caller, request);
  }

  @Get(':packageId')
  @Operation('getPackage', 'One package')
  @Requires('read')
  @Returns(Replies.PackageRow, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  get(@Input({ query: ViewQuery }) { caller, request }: Call<PackageName & ViewQuery>): Promise<Replies.PackageRow> {
    return this.packages.get(caller, request);
  }

  @Get(':packageId/export')
  @Operation('exportPackage', "A package's active items as a bundle")
  @Requires('draft')
  @Returns(BundleReply, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  export(@Input() { caller, request }: Call<PackageName>): JsonText {
    return this.packages.export(caller, request);
  }

  @Post()
  @Operation('installPackage', 'Installs a package')
  @Requires('change-packages', { command: 'installPackage', targetIn: packageNamedIn })
  @CreatesOnly()
  @Returns(Replies.PackageChanged, { wrapped: true, status: 201 })
  @ApiErrors('RESOURCE_CONFLICT', 'NOT_OVERRIDABLE', 'VALIDATION_ERROR')
  install(
    @Input({ query: InstallQuery, body: bytesBody(installSchema, 'item', { manifest: MANIFEST }) })
    { caller, request, body: bytes }: Call<InstallQuery, Buffer>,
  ): Promise<Replies.PackageChanged> {
    const { manifest, enableOnInstall, ...body } = validBody(InstallDto, enveloped(parseJson(bytes)));
    const asked = { ...request, ...body, manifest, enabled: enableOnInstall };
    return this.packages.install(caller, { ...asked, overwrite: asked.overwrite && !request.createOnly });
  }

  @Patch(':packageId')
  @Operation('updatePackage', 'Replaces keys of the manifest')
  @Requires('change-packages', { command: 'updatePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...CHANGE_ERRORS)
  update(
    @Input({ query: EditQuery, body: bytesBody(json, 'item', { version: '1.1.0' }) })
    { caller, request, body: patch }: Call<PackageName & EditQuery, Buffer>,
  ): Promise<Replies.PackageChanged> {
    return this.packages.update(caller, { ...request, patch });
  }

  @Patch(':packageId/enable')
  @Operation('enablePackage', "Serves the package's items again")
  @Requires('change-packages', { command: 'enablePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...CHANGE_ERRORS)
  enable(
    @Input({ query: EditQuery }) { caller, request }: Call<PackageName & EditQuery>,
  ): Promise<Replies.PackageChanged> {
    return this.packages.enable(caller, request);
  }

  @Patch(':packageId/disable')
  @Operation('disablePackage', "Takes the package's items out of reads; they still resolve")
  @Requires('change-packages', { command: 'disablePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...CHANGE_ERRORS)
  disable(
    @Input({ query: EditQuery }) { caller, request }: Call<PackageName & EditQuery>,
  ): Promise<Replies.PackageChanged> {
    return this.packages.disable(caller, request);
  }

  @Delete(':packageId')
  @Operation('deletePackage', 'Removes a package with its items and drafts')
  @Requires('change-packages', { command: 'deletePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  delete(
    @Input({ query: WriteQuery }) { caller, request }: Call<PackageName & WriteQuery>,
  ): Promise<Replies.PackageChanged> {
    return this.packages.delete(caller, request);
  }
}
