import { addTo } from '@metaledger/json';

/** Of moves that happen at once, those whose target is taken by something that stays, or that is itself blocked. */
export function blockedAmong<Move extends { readonly from: string; readonly to: string }>(
  moves: readonly Move[],
  isTaken: (move: Move) => boolean,
): Set<Move> {
  const [leaving, waiting] = [new Map<string, number>(), new Map<string, Move[]>()];
  for (const move of moves) {
    leaving.set(move.from, (leaving.get(move.from) ?? 0) + 1);
    if (isTaken(move)) addTo(waiting, move.to, move);
  }
  const blocked = new Set([...waiting].flatMap(([to, all]) => (leaving.has(to) ? [] : all)));
  // The loop also reaches what it adds.
  for (const { from } of blocked) {
    const left = (leaving.get(from) ?? 0) - 1;
    leaving.set(from, left);
    if (left === 0) for (const move of waiting.get(from) ?? []) blocked.add(move);
  }
  return blocked;
}
