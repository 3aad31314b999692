import { periodOf } from '@metaledger/ledger';
import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { TokenList, TokensService } from '@metaledger/access';
import { type Caller, demand, type Policy, policyOf } from '@metaledger/catalog';
import { checkedEntry, CheckpointSigner, type LogRecord, pagesOf } from '@metaledger/event-log';
import { CatalogHistory, type Commit, commitOf, isoOf, LiveCatalog, type Period, RefusalLog } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { Clock, Pacer } from '@metaledger/platform';
import type { Scope } from '@metaledger/requests';
import { SignedHeads } from '../proofs/signed-heads';
import { COMMIT_COLUMNS, rowsOfCommit } from '../tables/commit-rows';
import { type Cell, csvOf } from '../tables/csv';
import { accessGains } from './access-gains';
import { entriesOf, type ReportEntry, SECTIONS } from './entries';
import { type EvidencePeriod, FILES, recordSpanOf, signManifest } from './manifest';
import { EvidenceReport } from './report';
import { entriesOfToken, REFUSAL_COLUMNS, rowOfRefusal, rowOfToken, TOKEN_COLUMNS } from './side-tables';

/** The files are made as they are read, and each must be read to its end before the next. */
export interface EvidenceFile {
  name: string;
  chunks: () => AsyncIterable<string>;
}

type Token = TokenList['tokens'][number];

const ROWS_AT_ONCE = 200;

/** What a change-management audit asks for. However long the period, it holds one page of commits at a time. */
@Injectable()
export class EvidenceService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly refusals: RefusalLog,
    private readonly tokens: TokensService,
    private readonly heads: SignedHeads,
    private readonly clock: Clock,
  ) {}

  async files(caller: Caller, request: Period & Scope = {}): Promise<EvidenceFile[]> {
    demand(caller, 'audit-all');
    if (request.organizationId !== undefined)
      throw new Refusal('INVALID_REQUEST', 'Evidence covers the whole log, so it cannot be made for one organization.');
    const { since, until } = periodOf(request);
    const madeAt = this.clock.now().toISOString();
    const head = await this.heads.current(caller);
    const seqAt = (time: number): number => Math.min(head.size, this.live.index.seqAtTime(time));
    const [first, last] = [seqAt((since ?? -Infinity) - 1) + 1, seqAt(until ?? Infinity)];
    const period = {
      since: isoOf(since) ?? null,
      until: isoOf(until) ?? null,
      madeAt,
      madeBy: caller.name,
      first,
      last,
      size: head.size,
    };
    const tokens = (await this.tokens.list(caller, { at: period.until ?? undefined })).tokens.filter((token) =>
      [token.revokedAt, token.expiresAt].every((end) => end === undefined || end >= (period.since ?? '')),
    );
    const policy = policyOf(await this.history.catalogWith(first - 1, []));
    const report = new EvidenceReport(period, { key: head.signer.verifierKey.text, policy, tokens: tokens.length });
    const proof = await head.proofOf(recordSpanOf(period).to);
    return signed(period, head.signer, {
      [FILES.records]: () => this.records(period),
      [FILES.proof]: () => [proof],
      [FILES.checkpoint]: () => [head.signed()],
      [FILES.commits]: () => asCsv(COMMIT_COLUMNS, this.commits(period), rowsOfCommit),
      [FILES.exceptions]: () =>
        asCsv(['kind', 'seq', 'ts', 'actor', 'what', 'message'], this.entries(period, policy, tokens), (entry) => {
          report.add(entry);
          const { section, seq, ts, actor, what, message } = entry;
          return SECTIONS[section].isException ? [[section, seq, ts, actor, what, message]] : [];
        }),
      [FILES.refusals]: () =>
        asCsv(REFUSAL_COLUMNS, this.refusals.list({ since }), (refusal) => {
          const time = Date.parse(refusal.ts);
          if (time < (since ?? -Infinity) || time > (until ?? Infinity)) return [];
          report.addRefusal(refusal);
          return [rowOfRefusal(refusal)];
        }),
      [FILES.tokens]: () => asCsv(TOKEN_COLUMNS, tokens, (token) => [rowOfToken(token)]),
      [FILES.report]: () => [report.page],
    });
  }

  private pages(from: number, to: number): AsyncIterable<LogRecord[]> {
    return pagesOf(this.live.stream.log, 'catalog', from, to, { payloads: false });
  }

  private async *records(period: EvidencePeriod): AsyncGenerator<string> {
    const { from, to } = recordSpanOf(period);
    for await (const page of this.pages(from, to)) yield page.map(({ header }) => `${header}\n`).join('');
  }

  private async *commits({ first, last }: EvidencePeriod): AsyncGenerator<Commit> {
    for await (const page of this.pages(first, last)) for (const record of page) yield commitOf(checkedEntry(record));
  }

  private async *entries(
    period: EvidencePeriod,
    atStart: Policy,
    tokens: readonly Token[],
  ): AsyncGenerator<ReportEntry> {
    const pacer = new Pacer();
    let policy = atStart;
    for await (const commit of this.commits(period)) {
      yield* entriesOf(commit, policy);
      policy = commit.events.find((event) => event.event === 'PolicySet')?.policy ?? policy;
      if (pacer.isDue) await pacer.pause();
    }
    yield* tokens.flatMap(entriesOfToken).filter(({ ts }) => ts >= (period.since ?? ''));
    yield* accessGains(this.live, this.history, period);
  }
}

async function* asCsv<Item>(
  columns: readonly string[],
  items: AsyncIterable<Item> | Iterable<Item>,
  rowsOf: (item: Item) => Cell[][],
): AsyncGenerator<string> {
  const [pacer, rows] = [new Pacer(), [[...columns]] as Cell[][]];
  for await (const item of items) {
    for (const row of rowsOf(item)) {
      if (rows.push(row) >= ROWS_AT_ONCE) yield csvOf(rows.splice(0));
      if (pacer.isDue) await pacer.pause();
    }
  }
  yield csvOf(rows);
}

/** The manifest comes last, with the hash of each file. */
function signed(
  period: EvidencePeriod,
  signer: CheckpointSigner,
  contents: Record<string, () => AsyncIterable<string> | Iterable<string>>,
): EvidenceFile[] {
  const files: Record<string, string> = {};
  const all: typeof contents = { ...contents, [FILES.manifest]: () => [signManifest({ ...period, files }, signer)] };
  return Object.entries(all).map(([name, content]) => ({
    name,
    async *chunks() {
      const hash = createHash('sha256');
      for await (const chunk of content()) {
        hash.update(chunk);
        yield chunk;
      }
      files[name] = `sha256:${hash.digest('hex')}`;
    },
  }));
}
