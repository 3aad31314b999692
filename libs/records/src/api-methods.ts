import { Injectable } from '@nestjs/common';
import { DataError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { itemRef, type ObjectBody } from '@metaledger/model';
import type { Scope } from '@metaledger/requests';

type Method = NonNullable<NonNullable<ObjectBody['enable']>['apiMethods']>[number];

/** Holds the routes to an object's `enable.apiEnabled` and `enable.apiMethods`. A host's own code is no API. */
@Injectable()
export class ApiMethods {
  constructor(private readonly served: ServedMetadataProjection) {}

  demand({ object, organizationId }: Scope & { object: string }, ...methods: Method[]): void {
    const definition = this.served.find(itemRef('object', object, organizationId))?.definition;
    if (!definition?.wellFormed) return;
    const { apiEnabled, apiMethods = methods } = (definition.body as ObjectBody).enable ?? {};
    if (apiEnabled === false) {
      const message = `The object ${quote(object)} is not offered by the API: its "enable.apiEnabled" is false.`;
      throw new DataError('OBJECT_API_DISABLED', message);
    }
    const lacking = methods.find((method) => !apiMethods.includes(method));
    if (lacking) {
      const message = `The object ${quote(object)} does not offer "${lacking}": its "enable.apiMethods" leaves that out.`;
      throw new DataError('OBJECT_API_METHOD_NOT_ALLOWED', message);
    }
  }
}
