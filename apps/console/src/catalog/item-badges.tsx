import type { ReactNode } from 'react';
import type { ItemRef, Summary } from '../api/replies';
import { counted } from '../format';
import { Badge } from '../ui/marks';

export function ItemBadges({
  origin,
  served,
  draft,
  shadowed,
  errors,
  warnings,
}: Omit<Summary, keyof ItemRef>): ReactNode {
  // Being shadowed is itself a warning, which has its own badge.
  const otherWarnings = warnings - (shadowed ? 1 : 0);
  return (
    <span className="badges">
      {origin === 'code' && <Badge>code</Badge>}
      {origin === 'runtime' && served && <Badge tone="ok">stored</Badge>}
      {draft && <Badge tone="info">draft</Badge>}
      {!served && !draft && <Badge>not served</Badge>}
      {shadowed && <Badge tone="warning">shadowed</Badge>}
      {errors > 0 && <Badge tone="error">{counted(errors, 'error')}</Badge>}
      {otherWarnings > 0 && <Badge tone="warning">{counted(otherWarnings, 'warning')}</Badge>}
    </span>
  );
}
