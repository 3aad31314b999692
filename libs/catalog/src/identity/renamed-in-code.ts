import { quote } from '@metaledger/json';
import type { FlawDetail } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { isRenamedInCode, renameInCode } from './code-renames';

/** The hint for a reference to something that code has renamed. */
export function renamedInCodeHint(catalog: Catalog, { target }: FlawDetail): Partial<FlawDetail> {
  const rename = target === undefined ? undefined : renameInCode(catalog, target);
  if (!rename || !isRenamedInCode(catalog, rename)) return {};
  const { type, name, part, from, to } = rename;
  const request = `POST /meta/${type}/${name}/rename with ${JSON.stringify(part ? { [part]: from, to } : { to })}`;
  return {
    hint: `Code has renamed it to ${quote(to)}. The rename command rewrites every stored dependant: ${request}.`,
    misspelling: undefined,
  };
}
