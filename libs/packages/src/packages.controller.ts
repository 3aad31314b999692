import { Delete, Get, Patch, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { BundleReply, json, JsonText, parseJson, textAt } from '@metaledger/common';
import {
  ApiErrors,
  CreatesOnly,
  EditQuery,
  GATE_ERRORS,
  MetaledgerController,
  Requires,
  Returns,
  ViewQuery,
} from '@metaledger/http';
import { BodyPipe, WriteQuery } from '@metaledger/http/dto';
import { BodyBytes, type Call, Context, ValidQuery } from '@metaledger/http/params';
import { isObject, without } from '@metaledger/json';
import type { RefusedTarget } from '@metaledger/ledger';
import { InstallDto, InstallQuery, installSchema, PackageId, PackagesQuery } from './packages.dto';
import * as Replies from './packages.replies';
import { PackagesService } from './packages.service';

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

@ApiTags('Packages')
@MetaledgerController('packages')
export class PackagesController {
  constructor(private readonly packages: PackagesService) {}

  @Get()
  @ApiOperation({ operationId: 'listPackages', summary: 'The packages' })
  @Requires('read')
  @Returns(Replies.Packages, { wrapped: true })
  list(@Context() call: Call, @ValidQuery() query: PackagesQuery): Promise<Replies.Packages> {
    return this.packages.list(call.caller, { ...call.options, ...query });
  }

  @Get(':packageId')
  @ApiOperation({ operationId: 'getPackage', summary: 'One package' })
  @Requires('read')
  @Returns(Replies.PackageRow, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  get(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: ViewQuery,
  ): Promise<Replies.PackageRow> {
    return this.packages.get(call.caller, { ...call.options, ...query, packageId });
  }

  @Get(':packageId/export')
  @ApiOperation({ operationId: 'exportPackage', summary: "A package's active items as a bundle" })
  @Requires('draft')
  @Returns(BundleReply, { wrapped: true })
  @ApiErrors('RESOURCE_NOT_FOUND')
  export(@Context() call: Call, @PackageId() packageId: string): JsonText {
    return this.packages.export(call.caller, { ...call.options, packageId });
  }

  @Post()
  @ApiOperation({ operationId: 'installPackage', summary: 'Installs a package' })
  @Requires('change-packages', { command: 'installPackage', targetIn: packageNamedIn })
  @CreatesOnly()
  @Returns(Replies.PackageChanged, { wrapped: true, status: 201 })
  @ApiErrors('RESOURCE_CONFLICT', 'NOT_OVERRIDABLE', 'VALIDATION_ERROR')
  install(
    @Context() call: Call,
    @ValidQuery() query: InstallQuery,
    @BodyBytes(installSchema, 'item', { manifest: MANIFEST }) bytes: Buffer,
  ): Promise<Replies.PackageChanged> {
    const { manifest, enableOnInstall, ...body } = new BodyPipe(InstallDto).transform(enveloped(parseJson(bytes)));
    const request = { ...call.options, ...query, ...body, manifest, enabled: enableOnInstall };
    return this.packages.install(call.caller, { ...request, overwrite: request.overwrite && !call.options.createOnly });
  }

  @Patch(':packageId')
  @ApiOperation({ operationId: 'updatePackage', summary: 'Replaces keys of the manifest' })
  @Requires('change-packages', { command: 'updatePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...CHANGE_ERRORS)
  update(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: EditQuery,
    @BodyBytes(json, 'item', { version: '1.1.0' }) patch: Buffer,
  ): Promise<Replies.PackageChanged> {
    return this.packages.update(call.caller, { ...call.options, ...query, packageId, patch });
  }

  @Patch(':packageId/enable')
  @ApiOperation({ operationId: 'enablePackage', summary: "Serves the package's items again" })
  @Requires('change-packages', { command: 'enablePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...CHANGE_ERRORS)
  enable(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: EditQuery,
  ): Promise<Replies.PackageChanged> {
    return this.packages.enable(call.caller, { ...call.options, ...query, packageId });
  }

  @Patch(':packageId/disable')
  @ApiOperation({
    operationId: 'disablePackage',
    summary: "Takes the package's items out of reads; they still resolve",
  })
  @Requires('change-packages', { command: 'disablePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...CHANGE_ERRORS)
  disable(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: EditQuery,
  ): Promise<Replies.PackageChanged> {
    return this.packages.disable(call.caller, { ...call.options, ...query, packageId });
  }

  @Delete(':packageId')
  @ApiOperation({ operationId: 'deletePackage', summary: 'Removes a package with its items and drafts' })
  @Requires('change-packages', { command: 'deletePackage' })
  @Returns(Replies.PackageChanged, { wrapped: true })
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  delete(
    @Context() call: Call,
    @PackageId() packageId: string,
    @ValidQuery() query: WriteQuery,
  ): Promise<Replies.PackageChanged> {
    return this.packages.delete(call.caller, { ...call.options, ...query, packageId });
  }
}
