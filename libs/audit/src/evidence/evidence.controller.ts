import { Readable } from 'node:stream';
import { Get } from '@nestjs/common';
import { ApiController, type Call, Input, Operation, RawReply, Requires, ReturnsRaw } from '@metaledger/http';
import { EvidenceQuery } from '../audit.dto';
import { type EvidenceFile, EvidenceService } from './evidence.service';

@ApiController('Log', 'log')
export class EvidenceController {
  constructor(private readonly evidence: EvidenceService) {}

  @Get('evidence')
  @Operation('getEvidence', 'A ZIP file with the report, the tables and the proofs for a period')
  @Requires('audit-all')
  @ReturnsRaw('application/zip')
  async download(@Input({ query: EvidenceQuery }) { caller, request }: Call<EvidenceQuery>): Promise<RawReply> {
    return RawReply.stream('application/zip', zipped(await this.evidence.files(caller, request)));
  }
}

async function* zipped(files: readonly EvidenceFile[]): AsyncGenerator<Buffer> {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  let open: Readable | undefined;
  for (const { name, chunks } of files) {
    zip.addReadStreamLazy(name, { compressionLevel: 1 }, (give) => {
      open = Readable.from(chunks(), { objectMode: false }).on('error', (error) => output.destroy(error));
      give(null, open);
    });
  }
  zip.end();
  try {
    yield* output;
  } finally {
    open?.destroy();
  }
}
