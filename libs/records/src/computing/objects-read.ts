import { own } from '@metaledger/json';
import { type Definition, NotQueryable, type ObjectBody } from '@metaledger/model';
import type { Asker } from '../queries/asker';
import { Planning } from '../queries/planning';
import { objectOf, type Tables } from '../tables/tables';
import { type Needs, needsOf } from './needs';

/** The objects whose records are loaded for what `needs` names, through any number of lookups and summaries. */
export function objectsRead(tables: Tables, asker: Asker, object: ObjectBody, needs: Needs): Definition[] {
  const found = new Set<Definition>();
  const seen = new Set<string>();
  const waiting = [{ object, needs }];
  const reach = (name: string | undefined, paths: string[][]): Definition | undefined => {
    const target = tables.find(name ?? '');
    const fresh = paths.filter((path) => !seen.has(`${name} ${path.join()}`) && seen.add(`${name} ${path.join()}`));
    if (!target) return undefined;
    found.add(target);
    if (fresh.length > 0 && seen.size < MOST_PATHS)
      waiting.push({ object: objectOf(target), needs: needsOf(objectOf(target), fresh) });
    return target;
  };
  for (const {
    object: holder,
    needs: { links, summaries },
  } of waiting) {
    for (const [name, paths] of links) reach(own(holder.fields, name)?.reference, paths);
    for (const summary of summaries.flatMap((name) => own(holder.fields, name)?.summaryOperations ?? [])) {
      const definition = reach(summary.object, summary.function === 'count' ? [] : [summary.field.split('.')]);
      if (definition) for (const other of filteredBy(tables, asker, definition, summary.filter)) found.add(other);
    }
  }
  return [...found];
}

/** Formulas that go round in a circle would make longer paths for ever. */
const MOST_PATHS = 2000;

function filteredBy(tables: Tables, asker: Asker, definition: Definition, filter: unknown): Definition[] {
  const planning = new Planning(tables, asker, { definition });
  try {
    planning.rows.filter(filter ?? {});
  } catch (error) {
    if (!(error instanceof NotQueryable)) throw error;
  }
  return planning.reached;
}
