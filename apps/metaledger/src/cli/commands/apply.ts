import { bundleText } from '@metaledger/catalog/reads/export';
import { api, type Call, type MetaledgerClient, type Query, Refused, withQuery } from '@metaledger/client';
import { locate, type Sources } from '@metaledger/definitions';
import { type Finding, LIMITS, listIdentities } from '@metaledger/model';
import type * as Replies from '../../replies';
import { EXIT, Failure } from '../../terminal/failure';
import { clearProgress, color, counted, print, printJson, progress, safe } from '../../terminal/terminal';
import { asFinding, readFiles } from '../read-files';
import {
  changeCounts,
  printAccess,
  printAction,
  printChange,
  printDifferences,
  printFindings,
  printNotRun,
  printOutcomes,
  printRefusal,
  reportRefusal,
  typesNotRun,
} from '../reports';
import { connect, type ServerOptions } from '../server';
import { typesOf } from '../server-types';

interface Options extends ServerOptions {
  package?: string;
  prune?: boolean;
  exclude?: string;
  force?: boolean;
  move?: boolean;
  mergeOrganizations?: boolean;
  asCode?: boolean;
  change?: string;
  override?: boolean;
  expect?: string;
  message?: string;
}

/** Files on their way to a server. */
class Upload {
  private constructor(
    private readonly server: MetaledgerClient,
    private readonly sources: Sources,
    private readonly options: Options,
  ) {}

  /** Nothing if the files cannot be read, which it has then reported. */
  static async of(path: string, options: Options): Promise<Upload | undefined> {
    const server = connect(options);
    const sources = await readFiles([path], await typesOf(server), options.asCode ? 'code' : 'runtime');
    if (sources.problems.length > 0) {
      const issues = sources.problems.map(asFinding);
      reportRefusal(options, {
        success: false,
        code: 'INVALID_REQUEST',
        message: `${counted(issues.length, 'problem')} in the files.`,
        issues,
      });
      return undefined;
    }
    if (sources.items.length === 0 && (options.prune || sources.packages.length === 0)) {
      throw new Failure(
        `${path} is empty: it holds no definitions.${options.prune ? ' With --prune, that would delete everything in the package.' : ''}`,
      );
    }
    return new Upload(server, sources, options);
  }

  get notRun(): string[] {
    const excluded = this.options.exclude?.split(',').map((type) => this.sources.types.find(type.trim())?.name);
    return typesNotRun(this.sources).filter((type) => !excluded?.includes(type));
  }

  async send<Reply>(call: Call<Reply>): Promise<Reply> {
    const { package: packageId, prune, force, move, exclude, change, asCode } = this.options;
    const organizations = this.options.mergeOrganizations ? 'merge' : undefined;
    const items = this.sources.items.map((item) => ({
      ...item,
      base: asCode ? item.definition.withoutCredentials() : item.definition,
    }));
    progress(() => `Sending ${counted(items.length, 'item')} to be judged`, true);
    const given = { package: packageId, prune, force, move, exclude, change, organizations, ...call.query };
    const identities = items.some((item) => item.identities) ? listIdentities(items) : undefined;
    const body = bundleText({ packages: this.sources.packages, identities }, items);
    return this.server.send({ ...call, query: given, body }).finally(clearProgress);
  }

  /** Opens the change that the files go into, unless it exists. */
  async openChange(): Promise<void> {
    const { change: name, message, force } = this.options;
    if (name === undefined) return;
    const body = { name, title: message?.split('\n', 1)[0]?.slice(0, LIMITS.titleLength) };
    if (!(await this.hasChange(name))) await this.server.post('/changes', { body, query: { force } });
  }

  /** A change that is not open yet would start from the live catalog, so that is what a plan compares with. */
  async planScope(): Promise<Query> {
    const { change } = this.options;
    return change === undefined || (await this.hasChange(change)) ? {} : { change: undefined };
  }

  private hasChange(change: string): Promise<boolean> {
    return this.server.get('/packages', { query: { change } }).then(
      () => true,
      (error: unknown) => {
        if (error instanceof Refused && error.code === 'RESOURCE_NOT_FOUND') return false;
        throw error;
      },
    );
  }

  /** The reply of `/apply`, or nothing after a refusal, which it has then reported. */
  async apply(query: Query): Promise<Replies.Applied | undefined> {
    try {
      const applied = await this.send(withQuery(api.post('/apply'), query));
      const advisories = this.located(applied.advisories ?? []);
      return { ...applied, advisories: advisories.length > 0 ? advisories : undefined };
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      reportRefusal(this.options, { ...error.reply, issues: this.located(error.reply.issues) });
      return undefined;
    }
  }

  /** The server's findings with their places, after those about the files themselves. */
  located(findings: readonly Finding[]): Finding[] {
    return [
      ...this.sources.warnings,
      ...findings.map((finding) => locate(this.sources, finding, this.options.organization)),
    ];
  }
}

export async function plan(path: string, options: Options): Promise<void> {
  const upload = await Upload.of(path, options);
  if (!upload) return;
  const scope = await upload.planScope();
  if (options.json && !options.asCode) {
    const rehearsed = await upload.apply({ ...scope, dryRun: true });
    if (rehearsed) printJson({ ...rehearsed, notRun: upload.notRun });
    return;
  }
  const planned = await upload.send(api.post('/plan', { query: { ...scope, asCode: options.asCode } }));
  const { changes, packages, unchanged, refusal } = planned;
  const findings = upload.located(planned.findings);
  if (refusal) process.exitCode = EXIT.failed;
  if (options.json) {
    printJson({ ...planned, findings, notRun: upload.notRun });
    return;
  }
  for (const { id, action } of packages) printChange(action, `package ${safe(id)}`);
  printDifferences(changes);
  printOutcomes(planned);
  printAccess(planned);
  printFindings(findings);
  printNotRun(upload.notRun);
  const isEmpty = changes.length + packages.length + (planned.organizations?.length ?? 0) === 0;
  print(
    isEmpty
      ? `Nothing to do: ${counted(unchanged, 'item')} unchanged.`
      : `Plan: ${changeCounts(changes)}, ${unchanged} unchanged.`,
  );
  if (refusal) printRefusal(options.asCode ? 'This would break' : 'This would be refused', refusal, findings);
  else if (!isEmpty && planned.plan !== undefined)
    print(color.dim(`To commit exactly this, apply with --expect ${safe(planned.plan)}`));
}

export async function apply(path: string, options: Options): Promise<void> {
  const { expect, message, override, change } = options;
  const upload = await Upload.of(path, options);
  if (!upload) return;
  await upload.openChange();
  const applied = await upload.apply({ expect, message, override });
  if (!applied) {
    if (change !== undefined && !options.json) print(`The change ${safe(change)} has none of these files.`);
    return;
  }
  if (options.json) {
    printJson({ ...applied, notRun: upload.notRun });
    return;
  }
  const { changes, packages, unchanged, seq, commitId, advisories = [] } = applied;
  for (const { id, action } of packages) printChange(action, `package ${safe(id)}`);
  for (const change of changes) printAction(change);
  printOutcomes(applied);
  printFindings(advisories);
  printNotRun(upload.notRun);
  print(
    commitId === undefined
      ? `Nothing to do: ${counted(unchanged, 'item')} unchanged.`
      : `${change === undefined ? `Committed as seq ${seq}` : `Put in the change ${safe(change)}`}: ${changeCounts(changes)}, ${unchanged} unchanged.`,
  );
}
