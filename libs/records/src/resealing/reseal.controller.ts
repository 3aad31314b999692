import { type BeforeApplicationShutdown, Post } from '@nestjs/common';
import { ApiController, type Call, Input, Operation, RawReply, Requires, ReturnsRaw } from '@metaledger/http';
import { ResealService } from './reseal.service';

@ApiController('Datasources', 'secrets')
export class ResealController implements BeforeApplicationShutdown {
  private isStopping = false;

  constructor(private readonly resealing: ResealService) {}

  /** A long run would keep the server from closing. The next one goes on where it stopped. */
  beforeApplicationShutdown(): void {
    this.isStopping = true;
  }

  @Post('reseal')
  @Operation(
    'resealSecrets',
    'Seals every secret with the present key. Each line is a step, and the last has the `result`',
  )
  @Requires('reseal', { command: 'reseal' })
  @ReturnsRaw('application/x-ndjson')
  async reseal(@Input() { caller, request }: Call): Promise<RawReply> {
    const steps = await this.resealing.reseal(caller, { requestId: request.requestId });
    return RawReply.stream('application/x-ndjson', this.linesOf(steps));
  }

  private async *linesOf(steps: AsyncIterable<unknown>): AsyncGenerator<string> {
    for await (const step of steps) {
      yield `${JSON.stringify(step)}\n`;
      if (this.isStopping) return;
    }
  }
}
