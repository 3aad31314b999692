const FORM = /^\{"erased":([1-9]\d{0,14})\}$/;
const LONGEST = 26;

/** What stands in place of an erased body. It names the record that erased it. */
export const tombstoneFor = (seq: number): Buffer => Buffer.from(`{"erased":${seq}}`);

export function seqOnTombstone(body: Buffer): number | undefined {
  const seq = body.length > LONGEST ? undefined : FORM.exec(body.toString())?.[1];
  return seq === undefined ? undefined : Number(seq);
}
