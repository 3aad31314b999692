import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { HttpRequest, HttpResponse } from './platform';
import { Responder } from './responder';

/** Gives every error on our routes the one shape. It is bound to our controllers, so a host's errors stay its own. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly responder: Responder) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.responder.fail(error, host.getArgByIndex<HttpRequest>(0), host.getArgByIndex<HttpResponse>(1));
  }
}
