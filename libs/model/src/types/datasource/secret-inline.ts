import { dropCredentials } from '../../credentials/credentials';
import type { Flaw } from '../../findings/finding';
import type { DatasourceBody } from './datasource-shape';

/** A stored datasource cannot hold a credential. */
export const secretInline = (datasource: DatasourceBody): Flaw[] =>
  dropCredentials(datasource).paths.map((path) => ({
    rule: 'secret-inline',
    path,
    message: 'A stored datasource cannot hold a credential, because the log is permanent.',
    hint: 'Set "external.credentialsRef" to "env:NAME", or send it as "secret" to /datasources, which seals it.',
    refusesDraft: true,
  }));
