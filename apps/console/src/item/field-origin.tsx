import type { ReactNode } from 'react';
import type { FieldSource } from '../api/replies';
import { hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { Badge } from '../ui/marks';

/** Where an object's field is defined. A field with no source is the object's own. */
export function FieldOrigin({ source }: { source?: FieldSource }): ReactNode {
  const { me } = useScope();
  if (!source) return <span className="muted">The object</span>;
  const { extension: name, origin, organizationId } = source;
  // In an organization, the name leads to that one's own extension. A bound token cannot leave it.
  const isReachable = me.organizationId === undefined || organizationId !== undefined;
  const href = hrefToItem({ type: 'object_extension', name }, undefined, { org: organizationId ?? '' });
  return (
    <span className="badges">
      {isReachable ? <a href={href}>Extension {name}</a> : `Extension ${name}`}
      {organizationId === undefined ? (
        <Badge>{origin === 'code' ? 'code' : 'environment'}</Badge>
      ) : (
        <Badge tone="info">{organizationId}</Badge>
      )}
    </span>
  );
}
