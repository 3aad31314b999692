import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { PackageCommitsController } from './package-commits.controller';
import { PackageDraftsService } from './package-drafts.service';
import { PackagesController } from './packages.controller';
import { PackagesService } from './packages.service';
import { RevertsService } from './reverts.service';

@Module({
  imports: [HttpModule],
  controllers: [PackagesController, PackageCommitsController],
  providers: [PackagesService, PackageDraftsService, RevertsService],
  exports: [PackagesService, PackageDraftsService, RevertsService],
})
export class PackagesModule {}
