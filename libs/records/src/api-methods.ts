import { DataError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import type { ObjectBody } from '@metaledger/model';

export type ApiMethod = NonNullable<NonNullable<ObjectBody['enable']>['apiMethods']>[number];

/** Holds a request to an object's `enable.apiEnabled` and `enable.apiMethods`. */
export function assertOffered({ name, enable = {} }: ObjectBody, ...methods: ApiMethod[]): void {
  const { apiEnabled, apiMethods = methods } = enable;
  if (apiEnabled === false) {
    const message = `The object ${quote(name)} is not offered by the API: its "enable.apiEnabled" is false.`;
    throw new DataError('OBJECT_API_DISABLED', message);
  }
  const lacking = methods.find((method) => !apiMethods.includes(method));
  if (lacking) {
    const message = `The object ${quote(name)} does not offer "${lacking}": its "enable.apiMethods" leaves that out.`;
    throw new DataError('OBJECT_API_METHOD_NOT_ALLOWED', message);
  }
}
