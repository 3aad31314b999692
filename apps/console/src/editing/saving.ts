import { api, type Call, withQuery } from '../api/calls';
import { send } from '../api/client';
import type { Reply } from '../api/replies';
import type { ItemState } from '../item/use-item';
import type { Base } from './unsaved';

type Saved = Reply<'saveItem'>;

export interface Edit {
  ref: ItemState['ref'];
  text: string;
  packageId?: string;
  force: boolean;
}

export const saveCall = ({ ref, text, packageId, force }: Edit): Call<Saved> =>
  api.put('/meta/{type}/{name}', {
    path: ref,
    query: { package: packageId, force },
    body: text,
    organization: ref.organizationId,
  });

export function saveDraft(edit: Edit, base: Base, message: string): Promise<Saved> {
  const replaces = base.draft ?? base.active ?? null;
  return send({ ...withQuery(saveCall(edit), { mode: 'draft', message }), replaces });
}

/** If there is a draft, the text is published through it. A direct save would leave that draft stale. */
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
  const { ref, force } = edit;
  const options = { path: ref, query: { message, force }, organization: ref.organizationId, replaces: version };
  return send(api.post('/meta/{type}/{name}/publish', options));
}
