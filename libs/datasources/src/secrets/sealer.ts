import { createCipheriv, createDecipheriv, hash, randomBytes, scryptSync } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { unavailable } from '@metaledger/common';
import { DataFolder, OPTIONS, type ServiceOptions } from '@metaledger/core';
import type { Sealed } from '@metaledger/ledger';

/** AES-256-GCM. `owner` is authenticated with the secret, so that it cannot be moved to another datasource or field. */
@Injectable()
export class Sealer {
  private derived?: { key: Buffer; id: string };

  constructor(
    @Inject(OPTIONS) private readonly options: ServiceOptions,
    private readonly folder: DataFolder,
  ) {}

  seal(secret: string, owner: string): Sealed {
    const { key, id } = this.key(true);
    const iv = randomBytes(12);
    const cipher = createCipheriv('aes-256-gcm', key, iv).setAAD(Buffer.from(owner));
    const ciphertext = Buffer.concat([cipher.update(secret), cipher.final()]).toString('base64');
    return { keyId: id, iv: iv.toString('base64'), tag: cipher.getAuthTag().toString('base64'), ciphertext };
  }

  open(sealed: Sealed, owner: string): string {
    const { key, id } = this.key(false);
    if (id !== sealed.keyId)
      throw unavailable(
        `Its secret was sealed with another sealing key (${sealed.keyId}). Set METALEDGER_SEALING_KEY to that key, or send the secret again.`,
      );
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(sealed.iv, 'base64'), { authTagLength: 16 });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(Buffer.from(sealed.tag, 'base64'));
      return Buffer.concat([decipher.update(sealed.ciphertext, 'base64'), decipher.final()]).toString();
    } catch {
      throw unavailable('Its secret was sealed for another datasource. Send the secret again.');
    }
  }

  private key(create: boolean): { key: Buffer; id: string } {
    if (this.derived) return this.derived;
    const { options, folder } = this;
    const given =
      options.sealingKey ?? folder.readKey('sealing-key') ?? (create ? folder.createKey('sealing-key') : undefined);
    if (given === undefined)
      throw unavailable(
        'Its secret is sealed, and this node has no sealing key. Set METALEDGER_SEALING_KEY, or send the secret again.',
      );
    // The setting may be a passphrase, so guessing it is made slow.
    const key = scryptSync(given, 'metaledger sealing key', 32);
    return (this.derived = { key, id: hash('sha256', key).slice(0, 12) });
  }
}
