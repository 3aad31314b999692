import { quote, Refusal } from '@metaledger/catalog';

export function seqFrom(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new Refusal('INVALID_REQUEST', `${quote(text)} is not a seq.`);
  return Number(text);
}
