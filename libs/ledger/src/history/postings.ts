/** Ascending seqs by key. */
export class Postings {
  private readonly lists = new Map<string, number[]>();

  get(key: string): readonly number[] {
    return this.lists.get(key) ?? [];
  }

  add(key: string, seq: number): void {
    const list = this.lists.get(key);
    if (list) post(list, seq);
    else this.lists.set(key, [seq]);
  }
}

export function post(list: number[], seq: number): void {
  if (list[list.length - 1] !== seq) list.push(seq);
}
