import type { Flaw } from '../../findings/finding';
import type { PermissionBody } from './permission-shape';

export const needsHierarchy = (path: string, what: string, hint: string): Flaw => ({
  rule: 'needs-hierarchy',
  severity: 'warning',
  path,
  message: `${what} needs a hierarchy of units, teams or reports, which this service does not have. It grants nothing beyond one's own records.`,
  hint,
});

export function scopesNeedHierarchy({ objects }: PermissionBody): Flaw[] {
  return Object.entries(objects).flatMap(([name, grant]) =>
    (['readScope', 'writeScope'] as const).flatMap((key) => {
      const scope = grant[key] ?? 'own';
      const hint = 'Use "org" with a row rule on an attribute, such as unit == current_user.unit.';
      return scope === 'own' || scope === 'org'
        ? []
        : needsHierarchy(`objects.${name}.${key}`, `The scope "${scope}"`, hint);
    }),
  );
}
