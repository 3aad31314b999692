import { MetaledgerService } from '@metaledger/service';
import { applyDecorators, Controller, Inject, UseFilters, UseGuards } from '@nestjs/common';
import { API } from '../options';
import { AccessGuard } from './access.guard';
import { ErrorFilter } from './error.filter';
import { Responder } from './responder';
import type { Responding } from './route';

export const ApiController = (path = API): ClassDecorator =>
  applyDecorators(Controller(path), UseGuards(AccessGuard), UseFilters(ErrorFilter));

export abstract class Routes implements Responding {
  @Inject(Responder) readonly responder!: Responder;
  @Inject(MetaledgerService) protected readonly service!: MetaledgerService;
}
