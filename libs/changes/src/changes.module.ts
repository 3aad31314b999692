import { Module } from '@nestjs/common';
import { HttpModule } from '@metaledger/http';
import { ChangesController } from './changes.controller';
import { ChangesService } from './changes.service';
import { ReviewsService } from './reviews.service';

@Module({
  imports: [HttpModule],
  controllers: [ChangesController],
  providers: [ChangesService, ReviewsService],
  exports: [ChangesService],
})
export class ChangesModule {}
