import type { z } from 'zod';
import { Refusal } from '@metaledger/model';
import type { FindingReply, ItemName } from '@metaledger/requests';
import { namedPath } from './named-paths';

export type BriefFinding = Omit<z.infer<typeof FindingReply>, 'code' | 'range'>;

/** A hint speaks of the REST API, which an agent cannot reach. */
const inTermsOfTools = (hint: string): string =>
  hint
    .replace('served at /meta', 'given by get_schema')
    .replace(
      /Save or publish the (\w+) first, or in the same command/,
      'Pick one from search_items, save the $1 in this change',
    );

export const brief = ({ code, range, hint, ...finding }: z.infer<typeof FindingReply>): BriefFinding => ({
  ...finding,
  hint: inTermsOfTools(hint),
});

/** The findings, with paths that `patch_item` takes. */
export async function withNamedPaths(
  findings: readonly BriefFinding[],
  read: (item: ItemName) => Promise<unknown>,
): Promise<BriefFinding[]> {
  const named: BriefFinding[] = [];
  for (const finding of findings) {
    const { item, path } = finding;
    const body = /\.\d/.test(path) ? await read({ type: item.type, name: item.name }).catch(unlessRefused) : undefined;
    named.push({ ...finding, path: namedPath(body, path) });
  }
  return named;
}

function unlessRefused(error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
}
