import { type BeforeApplicationShutdown, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { MetaledgerController, RawReply, Requires, ReturnsRaw } from '@metaledger/http';
import { type Call, Context } from '@metaledger/http/params';
import { ResealService } from './reseal.service';

@ApiTags('Datasources')
@MetaledgerController('secrets')
export class ResealController implements BeforeApplicationShutdown {
  private isStopping = false;

  constructor(private readonly resealing: ResealService) {}

  /** A long run would keep the server from closing. The next one goes on where it stopped. */
  beforeApplicationShutdown(): void {
    this.isStopping = true;
  }

  @Post('reseal')
  @ApiOperation({
    operationId: 'resealSecrets',
    summary: 'Seals every secret with the present key. Each line is a step, and the last has the `result`',
  })
  @Requires('reseal', { command: 'reseal' })
  @ReturnsRaw('application/x-ndjson')
  async reseal(@Context() call: Call): Promise<RawReply> {
    const steps = await this.resealing.reseal(call.caller, { requestId: call.options.requestId });
    return RawReply.stream('application/x-ndjson', this.linesOf(steps));
  }

  private async *linesOf(steps: AsyncIterable<unknown>): AsyncGenerator<string> {
    for await (const step of steps) {
      yield `${JSON.stringify(step)}\n`;
      if (this.isStopping) return;
    }
  }
}
