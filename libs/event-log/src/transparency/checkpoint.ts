import { createPrivateKey, createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto';
import { LogError } from '../errors';
import type { TreeHead } from './merkle-proofs';

/** Checkpoints as C2SP's tlog-checkpoint and signed-note define them, with Ed25519. */

/** A checkpoint or a proof that does not show what it claims. */
export class NotProven extends LogError {}

export interface Checkpoint extends TreeHead {
  readonly origin: string;
}

const ED25519 = Buffer.of(1);
/** What PKCS #8 puts before the 32 bytes of an Ed25519 key. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const ID_BYTES = 4;

/** Nothing unless the text is base64 in its one right spelling, since Node would pass over what is not. */
export function fromBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text ? bytes : undefined;
}

const textOf = (note: string): string => note.slice(0, note.lastIndexOf('\n\n') + 1);

/** The public half of a log's key, under the log's name. */
export class VerifierKey {
  readonly id: Buffer;
  private readonly key: KeyObject;

  constructor(
    readonly name: string,
    private readonly bytes: Buffer,
  ) {
    this.id = hash('sha256', Buffer.concat([Buffer.from(`${name}\n`), ED25519, bytes]), 'buffer').subarray(0, ID_BYTES);
    this.key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') } });
  }

  static parse(text: string): VerifierKey | undefined {
    const [, name = '', encoded = ''] = /^([^+\s]+)\+[0-9a-f]{8}\+(\S{44})$/.exec(text) ?? [];
    const bytes = fromBase64(encoded)?.subarray(ED25519.length);
    const key = bytes?.length === 32 ? new VerifierKey(name, bytes) : undefined;
    return key?.text === text ? key : undefined;
  }

  get text(): string {
    return `${this.name}+${this.id.toString('hex')}+${Buffer.concat([ED25519, this.bytes]).toString('base64')}`;
  }

  open(note: string): Checkpoint {
    const [, origin, size, encoded = ''] = /^(.+)\n(0|[1-9]\d{0,14})\n(\S{44})\n(?:.+\n)*$/.exec(textOf(note)) ?? [];
    const root = fromBase64(encoded);
    if (origin === undefined || root?.length !== 32) throw new NotProven('It holds no checkpoint.');
    this.openNote(note, 'Its checkpoint');
    if (origin !== this.name) throw new NotProven('Its checkpoint is that of another log.');
    return { origin, size: Number(size), root };
  }

  /** The text of a signed note. Signatures of other keys, such as a witness's, are passed over. */
  openNote(note: string, what: string): string {
    const text = textOf(note);
    const signatures = note
      .slice(text.length + 1)
      .split('\n')
      .flatMap((line) => this.signatureOn(line) ?? []);
    if (signatures.length === 0) throw new NotProven(`${what} is not signed with that key.`);
    if (!signatures.every((signature) => verify(null, Buffer.from(text), this.key, signature)))
      throw new NotProven(`${what} does not match its signature.`);
    return text;
  }

  private signatureOn(line: string): Buffer | undefined {
    const start = `— ${this.name} `;
    const bytes = line.startsWith(start) ? fromBase64(line.slice(start.length)) : undefined;
    return bytes?.subarray(0, ID_BYTES).equals(this.id) ? bytes.subarray(ID_BYTES) : undefined;
  }
}

export class CheckpointSigner {
  readonly verifierKey: VerifierKey;
  private readonly key: KeyObject;

  constructor(origin: string, seed: Buffer) {
    this.key = createPrivateKey({ format: 'der', type: 'pkcs8', key: Buffer.concat([PKCS8_PREFIX, seed]) });
    this.verifierKey = new VerifierKey(origin, Buffer.from(this.key.export({ format: 'jwk' }).x ?? '', 'base64url'));
  }

  sign({ size, root }: TreeHead): string {
    return this.signNote(`${this.verifierKey.name}\n${size}\n${root.toString('base64')}\n`);
  }

  signNote(text: string): string {
    const { name, id } = this.verifierKey;
    return `${text}\n— ${name} ${Buffer.concat([id, sign(null, Buffer.from(text), this.key)]).toString('base64')}\n`;
  }
}
