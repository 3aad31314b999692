import type { Json } from '../api/replies';
import { FIELD_KEYS } from '../code/names-at';
import { type At, setAt, type TextEdit } from '../code/text-edits';
import { objectIn, textIn } from '../format';
import type { Part } from './part-list';

const EXPRESSION_KEYS = new Set([
  'expression',
  'condition',
  'when',
  'source',
  'visibleWhen',
  'readonlyWhen',
  'requiredWhen',
  'disabledWhen',
  'eligibility',
]);
const TEMPLATE_KEYS = new Set(['titleFormat', 'autonumberFormat']);

/** What stands under these names the fields of another object, or none. */
const FOREIGN_KEYS = new Set(['summaryOperations', 'lookupColumns', 'lookupFilters', 'schema', 'external']);

const TEXT_OR_PATH = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])(record|previous)\.([\w.]+)/g;

/** Marks a part as renamed if it is served under its old name, so that the save keeps its values. */
export function markRenamed(
  part: Part,
  from: string,
  to: string,
  siblings: readonly Part[],
  served: readonly string[],
): TextEdit {
  const isClaimed = siblings.some(({ value }) => value.renamedFrom === from);
  const original = textIn(part.value.renamedFrom) ?? (served.includes(from) && !isClaimed ? from : undefined);
  return setAt([...part.at, 'renamedFrom'], original === to ? undefined : original);
}

/** A save rewrites the other items that name a field, and takes this text as it is. So its own mentions change here. */
export function followField(body: Json, from: string, to: string): TextEdit[] {
  const isOwn = (object: unknown): boolean => object !== undefined && object === (body.extend ?? body.name);
  const ownLookups = Object.entries(objectIn(body.fields)).flatMap(([name, field]) =>
    isOwn(objectIn(field).reference) ? name : [],
  );
  /** A path stays in this object for as long as it follows lookups to it. */
  const respeltPath = (path: string): string => {
    const steps = path.split('.');
    const leaves = steps.findIndex((step) => !ownLookups.includes(step));
    return steps.map((step, at) => (step === from && (leaves < 0 || at <= leaves) ? to : step)).join('.');
  };
  const respelt = (text: string, key: string): string => {
    if (EXPRESSION_KEYS.has(key))
      return text.replace(TEXT_OR_PATH, (all, root?: string, path?: string) =>
        path ? `${root}.${respeltPath(path)}` : all,
      );
    if (TEMPLATE_KEYS.has(key)) return text.replace(/(?<=\{)[\w.]+(?=\})/g, respeltPath);
    return FIELD_KEYS.has(key) ? respeltPath(text) : text;
  };
  const visit = (value: unknown, at: At, key: string): TextEdit[] => {
    if (typeof value === 'string') return respelt(value, key) === value ? [] : [setAt(at, respelt(value, key))];
    if (Array.isArray(value)) return value.flatMap((entry, index) => visit(entry, [...at, index], key));
    const isFieldMap = at.length === 1 && key === 'fields';
    return Object.entries(objectIn(value)).flatMap(([inner, entry]) =>
      FOREIGN_KEYS.has(inner) && !isFieldMap && !isOwn(objectIn(entry).object ?? objectIn(value).reference)
        ? []
        : visit(entry, [...at, inner], inner),
    );
  };
  return visit(body, [], '');
}
