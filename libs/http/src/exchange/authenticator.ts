import type { Caller } from '@metaledger/catalog';
import type { HttpRequest } from './messages';

/** Says who sent a request. `AccessModule` provides it. */
export abstract class Authenticator {
  abstract callerOf(request: HttpRequest): Caller | Promise<Caller>;
}
