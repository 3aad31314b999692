import { quote } from '@metaledger/json';
import { type FlawDetail, PART_KINDS, PARTS } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { nameInCode } from './code-renames';
import type { Rename } from './renames';

/** The hint for a reference to something that code has renamed. */
export function renamedInCodeHint(catalog: Catalog, { target }: FlawDetail): Partial<FlawDetail> {
  const rename = subjectsOf(target ?? '')
    .map((one) => ({ ...one, to: nameInCode(catalog, one) }))
    .find(({ to }) => to);
  if (rename?.to === undefined) return {};
  const { type, name, part, from, to } = rename;
  const request = `POST /meta/${type}/${name}/rename with ${JSON.stringify(part ? { [part]: from, to } : { to })}`;
  return {
    hint: `Code has renamed it to ${quote(to)}. The rename command rewrites every stored dependant: ${request}.`,
    misspelling: undefined,
  };
}

/** A finding names what is missing as `object/deal`, or as `deal.amount`. */
function subjectsOf(target: string): Omit<Rename, 'to'>[] {
  const [type = '', item] = target.split('/');
  if (item !== undefined) return [{ type, name: item, from: item }];
  const [name = '', from] = target.split('.');
  return from === undefined ? [] : PART_KINDS.map((part) => ({ type: PARTS[part].type, name, part, from }));
}
