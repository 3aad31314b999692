import { quote } from '@metaledger/json';
import { Definition, type ItemRef, partsIn, type RawFinding, refOf, type Refusal, refuseItem } from '@metaledger/model';
import { viewpoint } from '../findings/viewpoint';
import { describeRenamed, type Rename, type Renames } from '../identity/renames';
import { isRenamed, mentionsOf } from '../renames/rewrite';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';
import { isShadowedObject } from '../state/own-items';

/** A rename cannot rewrite code. So whatever an item in code, or an extension of it, certainly names must keep its name. */
export function dependantsInCode(catalog: Catalog, renames: Renames, ref: ItemRef): RawFinding[] {
  const { code } = catalog;
  const [coded, served] = [ref.organizationId === undefined ? code.item(ref) : undefined, catalog.served(ref)];
  const extensions = (
    ref.organizationId !== undefined || served?.definition === served?.base ? [] : code.extensionsOf(ref.name)
  ).map((extension) => {
    const { fields = {}, validations, indexes } = extension.definition.body;
    const body = { name: ref.name, fields, validations, indexes };
    return { ...extension, definition: Definition.of(catalog.types.forStored('object'), body, 'code') };
  });
  return [...(coded ? [coded] : []), ...extensions].flatMap(({ ref: item, definition, definedIn }) =>
    mentionsOf(viewpoint(catalog, undefined), renames, definition)
      .filter((mention) => isRenamed(mention) && !mention.reference.isGuess)
      .map(({ reference: { path }, from }) => ({
        rule: 'dependant-in-code',
        item,
        path,
        message: `It uses the name ${quote(from)}, and is defined in code (${definedIn}), which a rename cannot rewrite.`,
        hint: 'Take that use out of the code first.',
      })),
  );
}

/** Nor can it rename what code defines, or the key of a managed table. */
export function renamesCode(catalog: Catalog, rename: Rename): Refusal | undefined {
  const [ref, { part, from }] = [refOf(rename), rename];
  if (isShadowedObject(catalog, ref)) return undefined;
  const hint = 'Rename it there, with "renamedFrom".';
  const extensions = part === 'field' && ref.type === 'object' ? catalog.code.extensionsOf(ref.name) : [];
  const file =
    codeClaimOn(catalog, ref) ??
    extensions.find(({ definition }) => partsIn(definition.body, 'field').has(from))?.definedIn;
  if (file !== undefined)
    return refuseItem(
      'NOT_OVERRIDABLE',
      'code-defined',
      ref,
      `The ${describeRenamed(rename)} is defined in code (${file}).`,
      hint,
    );
  if (part !== 'field' || from !== 'id' || catalog.served(ref)?.base.body.external !== undefined) return undefined;
  return refuseItem(
    'NOT_OVERRIDABLE',
    'code-defined',
    ref,
    'The field "id" is the key of every record.',
    'Change its label instead.',
  );
}
