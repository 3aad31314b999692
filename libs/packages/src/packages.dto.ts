import { z } from 'zod';
import { EditQuery, ViewQuery } from '@metaledger/http';
import {
  ForceDto,
  IsCount,
  IsFlag,
  IsJson,
  IsOneOf,
  IsText,
  LimitQuery,
  MessageDto,
  UpgradeQuery,
  WriteQuery,
} from '@metaledger/http/dto';
import { manifestSchema } from '@metaledger/model';

export class PackagesQuery extends ViewQuery {
  @IsFlag('Only the packages that are, or are not, enabled') enabled?: boolean;
  @IsOneOf('Only this status', ['installed', 'disabled']) status?: string;
  @IsText("Only this type, as in the manifest's `type`") type?: string;
}

export class InstallQuery extends EditQuery {
  @IsFlag('Replaces the manifest of a package that is installed') overwrite?: boolean;
}

export class InstallDto {
  @IsJson('The manifest') manifest?: unknown;
  @IsFlag('Replaces the manifest of a package that is installed') overwrite?: boolean;
  @IsFlag('False installs it disabled') enableOnInstall?: boolean;
  @IsText("The commit's message") message?: string;
}

export const installSchema = z.union([
  z.object({
    manifest: manifestSchema,
    overwrite: z.boolean().optional(),
    enableOnInstall: z.boolean().optional(),
    message: z.string().optional(),
  }),
  manifestSchema,
]);

const EXPECT = 'The `plan` of a dry run: refuses if the drafts are no longer those';

export class PublishDraftsQuery extends UpgradeQuery {
  @IsText(EXPECT) expect?: string;
}

export class PublishDraftsDto extends ForceDto {
  @IsText(EXPECT) expect?: string;
}

export class DiscardDraftsQuery extends WriteQuery {
  @IsText(EXPECT) expect?: string;
}

export class DiscardDraftsDto extends MessageDto {
  @IsText(EXPECT) expect?: string;
}

export class CommitsQuery extends LimitQuery {
  @IsCount('Only the commits before this seq') before?: number;
}

export class RollbackPackageDto extends MessageDto {
  @IsText('The commit to go back to', { required: true }) commitId!: string;
}
