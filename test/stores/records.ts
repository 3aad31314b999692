import { chain, hashOf, type Head } from '@metaledger/event-log';

/** Records that continue from a head, one for each list of bodies. */
export function chainOf(after: Head, bodyLists: string[][]) {
  let head = after;
  return bodyLists.map((bodies) => {
    const { record } = chain(
      head,
      '2026-01-01T00:00:00.000Z',
      { events: bodies.map((body) => ({ event: 'Tested', hash: hashOf(body) })) },
      bodies,
    );
    head = record;
    return record;
  });
}
