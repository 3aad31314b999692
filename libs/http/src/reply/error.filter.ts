import { type ArgumentsHost, Catch, type ExceptionFilter, Inject } from '@nestjs/common';
import { LOGGER, type Logger } from '@metaledger/platform';
import { errorReply } from '../errors/errors';
import { requestOf, responseOf } from '../exchange/messages';
import { RequestContext } from '../exchange/request-context';
import { ReplySender } from './reply-sender';

/** Gives every error the one shape. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(
    private readonly sender: ReplySender,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const [request, response] = [requestOf(host), responseOf(host)];
    const { requestId, caller, challenge = 'Bearer' } = RequestContext.of(request);
    const { status, body } = errorReply(error, requestId, caller);
    const { message: reason, stack } = error instanceof Error ? error : new Error(String(error));
    if (status === 500) this.logger.error({ requestId, reason, stack }, 'request failed');
    else if (status > 500) this.logger.warn({ requestId, reason }, 'request failed');
    // A stream that breaks off must not look complete.
    if (response.raw.headersSent) {
      RequestContext.of(request).markAnswered();
      response.raw.destroy();
      return;
    }
    if (status === 503) response.header('retry-after', '1');
    if (status === 401) response.header('www-authenticate', challenge);
    this.sender.sendJson(request, response, { status, json: JSON.stringify(body), code: body.code });
  }
}
