import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { MetadataModule } from '@metaledger/metadata';
import { RecordsModule } from '@metaledger/records';
import { OrganizationsController } from './organizations.controller';
import { OrganizationsService } from './organizations.service';

@Module({
  imports: [HttpModule, MetadataModule, RecordsModule],
  controllers: [OrganizationsController],
  providers: [OrganizationsService],
  exports: [OrganizationsService],
})
export class OrganizationsModule {}
