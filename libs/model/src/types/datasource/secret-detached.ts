import { sealedReferenceOf } from '../../credentials/credentials';
import type { Flaw } from '../../findings/finding';
import type { DatasourceBody } from './datasource-shape';

/** Warns when a save drops the reference to a sealed secret, which the caller may not be able to send again. */
export function secretDetached(before: DatasourceBody, after: DatasourceBody | undefined): Flaw[] {
  if (!after || sealedReferenceOf(before) === undefined || after.external?.credentialsRef !== undefined) return [];
  const message = 'The datasource no longer names its sealed secret.';
  const hint = 'To keep it, copy "external.credentialsRef" from the stored definition.';
  return [{ rule: 'secret-detached', severity: 'warning', path: 'external.credentialsRef', message, hint }];
}
