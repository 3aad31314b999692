import { quote } from '@metaledger/json';
import { Refusal } from '@metaledger/model';

export function seqFrom(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new Refusal('INVALID_REQUEST', `${quote(text)} is not a seq.`);
  return Number(text);
}
