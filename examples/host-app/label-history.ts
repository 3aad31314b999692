import { Inject } from '@nestjs/common';
import type { Database } from 'better-sqlite3';
import { type HostProjection, MetaledgerProjection, type ProjectedCommit } from 'metaledger';

export const HOST_DATABASE = Symbol('the host database');

/** A projection with a store of its own: every label that an item has had. After a boot it goes on where it was. */
@MetaledgerProjection()
export class LabelHistory implements HostProjection {
  readonly name = 'label-history';

  constructor(@Inject(HOST_DATABASE) private readonly database: Database) {
    database.exec(`
      create table if not exists labels (seq integer, type text, name text, hash text, label text);
      create table if not exists labels_position (id integer primary key, seq integer, hash text)`);
  }

  position(): { seq: number; hash: string } | number {
    return this.database.prepare<[], { seq: number; hash: string }>('select seq, hash from labels_position').get() ?? 0;
  }

  /** The rows and the position are written in one transaction, so a crash neither loses a commit nor doubles it. */
  apply({ seq, hash, events }: ProjectedCommit): void {
    const run = (sql: string, ...values: unknown[]): unknown => this.database.prepare(sql).run(...values);
    this.database.transaction(() => {
      for (const event of events) {
        const isLive = event.event === 'ItemSaved' || event.event === 'ItemPublished' || event.event === 'ItemRestored';
        if (isLive && typeof event.body?.label === 'string')
          run('insert into labels values (?, ?, ?, ?, ?)', seq, event.type, event.name, event.hash, event.body.label);
        // What the log has forgotten must not live on here.
        if (event.event === 'BodiesErased')
          for (const body of event.bodies)
            for (const at of body.seqs) run('delete from labels where seq = ? and hash = ?', at, body.hash);
      }
      run('replace into labels_position values (1, ?, ?)', seq, hash);
    })();
  }

  reset(): void {
    this.database.exec('begin; delete from labels; delete from labels_position; commit');
  }

  labelsOf(type: string, name: string): unknown[] {
    return this.database
      .prepare('select label from labels where type = ? and name = ? order by seq')
      .pluck()
      .all(type, name);
  }
}
