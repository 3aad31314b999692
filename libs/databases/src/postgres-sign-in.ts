import type { Connection } from 'pg';
import { SignInRefused } from './postgres-errors';
import { badKeyword, choiceOf, type Keywords } from './postgres-keywords';

/** What `require_auth` and `channel_binding` demand of the server. */
export interface SignIn {
  methods: readonly string[];
  binding?: 'disable' | 'prefer' | 'require';
}

const SCRAM = 'scram-sha-256';
const DRIVER_METHODS = ['password', 'md5', SCRAM, 'none'];
const METHODS = [...DRIVER_METHODS, 'gss', 'sspi', 'oauth'];

export const signInOf = (keywords: Keywords): SignIn => ({
  methods: methodsOf(keywords.require_auth),
  binding: choiceOf(keywords, 'channel_binding', ['disable', 'prefer', 'require']),
});

function methodsOf(list: string | undefined): string[] {
  if (list === undefined) return DRIVER_METHODS;
  const named = list.split(',');
  const mark = list.startsWith('!') ? '!' : '';
  if (!named.every((name) => METHODS.some((method) => mark + method === name)))
    throw badKeyword('require_auth', `must list some of ${METHODS.join(', ')}, with a ! before all of them or none`);
  const methods = DRIVER_METHODS.filter((method) => (mark ? !named.includes(mark + method) : named.includes(method)));
  if (methods.length === 0) throw badKeyword('require_auth', `must allow one of ${DRIVER_METHODS.join(', ')}`);
  return methods;
}

/** Fails a connection whose server asks for another method. It must listen before the driver, which would answer. */
export function guardSignIn(connection: Connection, { methods, binding }: SignIn): void {
  let completed = 'none';
  const check = (method: string, isBound: boolean): void => {
    const asks = method === 'none' ? 'it completes no authentication' : `it asks for the method ${method}`;
    if (!methods.includes(method)) connection.emit('error', new SignInRefused(`${asks}, which require_auth forbids`));
    else if (binding === 'require' && !isBound)
      connection.emit('error', new SignInRefused('it offers no channel binding, which channel_binding requires'));
  };
  connection
    .on('authenticationCleartextPassword', () => check((completed = 'password'), false))
    .on('authenticationMD5Password', () => check((completed = 'md5'), false))
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) =>
      check(SCRAM, mechanisms.includes('SCRAM-SHA-256-PLUS')),
    )
    // Only this last step proves that the server knows the password.
    .on('authenticationSASLFinal', () => (completed = SCRAM))
    .on('authenticationOk', () => check(completed, completed === SCRAM))
    // The driver does not insist on that message.
    .once('readyForQuery', () => check(completed, completed === SCRAM));
}
