import { type Call, itemPath, send, withQuery } from '../api/client';
import type { Saved } from '../api/replies';
import type { ItemState } from '../item/use-item';
import type { Base } from './unsaved';

export interface Edit {
  ref: ItemState['ref'];
  text: string;
  packageId?: string;
  force: boolean;
}

export const saveCall = ({ ref, text, packageId, force }: Edit): Call => ({
  method: 'PUT',
  path: itemPath(ref),
  query: { package: packageId, force },
  body: text,
  organization: ref.organizationId,
});

export function saveDraft(edit: Edit, base: Base, message: string): Promise<Saved> {
  const replaces = base.draft ?? base.active ?? null;
  return send({ ...withQuery(saveCall(edit), { mode: 'draft', message }), replaces });
}

/** A live save would leave an existing draft behind, stale, so that case goes through the draft. */
export async function publish(
  edit: Edit,
  base: Base,
  message: string,
  onDrafted: (hash: string) => void,
): Promise<Saved> {
  if (base.draft === undefined)
    return send({ ...withQuery(saveCall(edit), { message }), replaces: base.active ?? null });
  const { version } = await saveDraft(edit, base, message);
  onDrafted(version);
  return send({
    method: 'POST',
    path: itemPath(edit.ref, 'publish'),
    query: { message, force: edit.force },
    organization: edit.ref.organizationId,
    replaces: version,
  });
}
