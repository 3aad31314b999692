import { applyDecorators } from '@nestjs/common';
import type { Precondition } from '@metaledger/catalog';
import { Refusal } from '@metaledger/model';
import { tagsIn } from '../exchange/etags';
import { headerOf, type HttpRequest } from '../exchange/messages';
import { described } from '../openapi/described';
import { declaring, type Route } from '../route/route';

/** The route takes `If-Match`, and `If-None-Match: *`. */
export const Conditional = (): MethodDecorator =>
  applyDecorators(
    declaring({ honours: ['If-Match', 'If-None-Match'] }),
    described(({ ApiHeader }) => [
      ApiHeader({ name: 'If-Match', description: 'The ETag or hash of the body being replaced', required: false }),
      ApiHeader({ name: 'If-None-Match', description: '`*` means create only', required: false }),
    ]),
  );

/** The route changes a record, and takes `If-Match`. */
export const IfMatch = (): MethodDecorator =>
  applyDecorators(
    declaring({ honours: ['If-Match'] }),
    described(({ ApiHeader }) => [
      ApiHeader({ name: 'If-Match', description: "The record's ETag, `version` or `updated_at`", required: false }),
    ]),
  );

/** The route replaces nothing, so it honours `If-None-Match: *`. */
export const CreatesOnly = (): MethodDecorator => declaring({ honours: ['If-None-Match'] });

/** A caller who sends a precondition counts on it, so a write that cannot honour one refuses it. */
export function preconditionOf(request: HttpRequest, { honours = [], requirement }: Route = {}): Precondition {
  const ifMatch = headerOf(request, 'if-match');
  const ifNoneMatch = headerOf(request, 'if-none-match');
  if (ifMatch !== undefined && !honours.includes('If-Match')) throw cannotHonour('If-Match');
  const stores = requirement?.command !== undefined || /^(write|migrate)-records$/.test(requirement?.permission ?? '');
  if (ifNoneMatch !== undefined && stores) {
    if (!honours.includes('If-None-Match')) throw cannotHonour('If-None-Match');
    if (ifNoneMatch !== '*') throw cannotHonour('an If-None-Match other than *');
  }
  return { ifMatch: ifMatch === undefined ? undefined : versionsIn(ifMatch), createOnly: ifNoneMatch === '*' };
}

/** An ETag is a hash or a version, and then perhaps a digest of what else the read showed. A time's offset is no digest. */
export const versionsIn = (header: string): string[] => tagsIn(header).map((tag) => tag.replace(/\+(?!\d\d:).*/, ''));

const cannotHonour = (what: string): Refusal =>
  new Refusal('INVALID_REQUEST', `This route cannot honour ${what}. Nothing was changed.`);
