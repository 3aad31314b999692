import { isMap, isNode, isScalar, isSeq, parseAllDocuments, visit } from 'yaml';
import { Unreadable } from '../errors';
import { descend, type Document, lineAt } from './document';
import { assertExact } from './numbers';

/** How many nodes aliases may expand to. Real files reuse a block often; a bomb multiplies. */
const MOST_ALIASED = 10_000;

const NOT_JSON = /^tag:yaml\.org,2002:(set|omap|binary)$/;

interface Place {
  node: unknown;
  offset: number;
}

export function parseYaml(text: string): Document {
  const documents = parseAllDocuments(text, { merge: true, prettyErrors: false, logLevel: 'silent' });
  const [failure] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ]);
  if (failure)
    throw new Unreadable(
      `It is not valid YAML: ${failure.message.replace(/(:| ").*/s, '')}.`,
      lineAt(text, failure.pos[0]),
    );
  const [document, extra] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === null),
  );
  if (!document) throw new Unreadable('The file is empty.');
  if (extra)
    throw new Unreadable(
      'It holds several YAML documents. Give each item a file, or write a bundle.',
      lineAt(text, extra.range[0]),
    );
  visit(document, (_key, node) => {
    if (!isNode(node)) return;
    const line = (): number => lineAt(text, node.range?.[0] ?? 0);
    const kind = NOT_JSON.exec(node.tag ?? '')?.[1];
    if (kind) throw new Unreadable(`JSON cannot hold a !!${kind}. Write a list, a map or a string.`, line());
    if (isScalar(node) && typeof node.value === 'number' && Math.abs(node.value) > Number.MAX_SAFE_INTEGER)
      assertExact(node.source ?? '', line());
  });
  const root: Place = { node: document.contents, offset: document.contents?.range[0] ?? 0 };
  try {
    return {
      value: document.toJS({ maxAliasCount: MOST_ALIASED }),
      lineOf: (path) => lineAt(text, descend(root, path, childOf).offset),
    };
  } catch (error) {
    const { message } = error as Error;
    throw new Unreadable(
      message.includes('alias count')
        ? 'Its aliases expand too far, as in a YAML alias bomb.'
        : `It is not valid YAML: ${message}.`,
    );
  }
}

function childOf({ node }: Place, key: string): Place | undefined {
  const pair = isMap(node)
    ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
    : undefined;
  const [start, child] = pair
    ? [pair.key, pair.value]
    : isSeq(node)
      ? [node.items[Number(key)], node.items[Number(key)]]
      : [];
  return isNode(start) ? { node: child, offset: start.range?.[0] ?? 0 } : undefined;
}
