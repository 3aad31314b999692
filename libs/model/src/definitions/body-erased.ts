import type { Flaw } from '../findings/finding';
import { Refusal } from '../findings/refusal';
import { describeItem, type ItemRef } from '../item-ref';

/** It marks what lists and exports of the past show in place of an erased body. */
export const ERASED_KEY = '_erased';

export const BODY_ERASED: Flaw = {
  rule: 'body-erased',
  severity: 'warning',
  path: '',
  message: 'Its body of that time was erased.',
  hint: 'Its audit trail says who erased it, and the log says why.',
};

export const bodyErased = (item: ItemRef, when = 'at that time'): Refusal =>
  new Refusal('ERASED', `The body that the ${describeItem(item)} had ${when} was erased.`);
