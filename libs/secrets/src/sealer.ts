import { createCipheriv, createDecipheriv, hash, randomBytes, scryptSync } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { unavailable } from '@metaledger/databases';
import { DataFolder, OPTIONS, type ServiceOptions } from '@metaledger/platform';
import type { Sealed } from './secret-log';

interface Key {
  key: Buffer;
  id: string;
}

function derive(given: string): Key {
  // The setting may be a passphrase, so guessing it is made slow.
  const key = scryptSync(given, 'metaledger sealing key', 32);
  return { key, id: hash('sha256', key).slice(0, 12) };
}

/** AES-256-GCM. `owner` is authenticated with the secret, so that it cannot be moved to another datasource or field. */
@Injectable()
export class Sealer {
  private current?: Key;
  private previous?: Key;

  constructor(
    @Inject(OPTIONS) private readonly options: ServiceOptions,
    private readonly folder: DataFolder,
  ) {}

  /** Names the key that seals. */
  get keyId(): string {
    return this.sealingKey().id;
  }

  seal(secret: string, owner: string): Sealed {
    const { key, id } = this.sealingKey();
    const iv = randomBytes(12);
    const cipher = createCipheriv('aes-256-gcm', key, iv).setAAD(Buffer.from(owner));
    const ciphertext = Buffer.concat([cipher.update(secret), cipher.final()]).toString('base64');
    return { keyId: id, iv: iv.toString('base64'), tag: cipher.getAuthTag().toString('base64'), ciphertext };
  }

  canOpen({ keyId }: Sealed): boolean {
    return this.keyNamed(keyId) !== undefined;
  }

  open(sealed: Sealed, owner: string): string {
    const key = this.keyNamed(sealed.keyId)?.key;
    if (!key)
      throw unavailable(
        this.current
          ? `Its secret was sealed with another sealing key (${sealed.keyId}). Set METALEDGER_PREVIOUS_SEALING_KEY to that key, or send the secret again.`
          : 'Its secret is sealed, and this node has no sealing key. Set METALEDGER_SEALING_KEY, or send the secret again.',
      );
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(sealed.iv, 'base64'), { authTagLength: 16 });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(Buffer.from(sealed.tag, 'base64'));
      return Buffer.concat([decipher.update(sealed.ciphertext, 'base64'), decipher.final()]).toString();
    } catch {
      throw unavailable('Its secret was sealed for another datasource. Send the secret again.');
    }
  }

  /** The same secret under the key that seals. Nothing if it cannot be opened. */
  reseal(sealed: Sealed, owner: string): Sealed | undefined {
    try {
      return this.seal(this.open(sealed, owner), owner);
    } catch {
      return undefined;
    }
  }

  private keyNamed(id: string): Key | undefined {
    if (this.existingKey()?.id === id) return this.current;
    const { previousSealingKey } = this.options;
    if (previousSealingKey !== undefined) this.previous ??= derive(previousSealingKey);
    return this.previous?.id === id ? this.previous : undefined;
  }

  private existingKey(): Key | undefined {
    const given = this.current ? undefined : (this.options.sealingKey ?? this.folder.readKey('sealing-key'));
    return given === undefined ? this.current : (this.current = derive(given));
  }

  private sealingKey(): Key {
    return this.existingKey() ?? (this.current = derive(this.folder.createKey('sealing-key')));
  }
}
