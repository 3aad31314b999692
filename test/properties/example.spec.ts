import { join } from 'node:path';
import { RULE_NAMES } from '@metaledger/catalog';
import { loadDefinitions } from '@metaledger/definitions';
import { apply, given, remove, save, types } from '../../libs/catalog/src/testing/given';
import { ROOT } from '../support/server';

/** Where a name occurs in the example without meaning that field or item: `removed thing: holder path`. */
const MERE_TEXT = [
  // Prose, and a key of the dashboard's own.
  'object/bike: dashboard/workshop_overview widgets.2.title',
  'bike.owner: object/repair validations.1.message',
  'bike.kind: dashboard/workshop_overview widgets.2.title',
  'repair.bike: dashboard/workshop_overview widgets.2.title',
  'view/repair: object/repair validations.0.message',
  'view/repair: object/repair validations.1.message',
  'bike.kind: dashboard/workshop_overview widgets.3.compareTo.kind',
  // The lookup "bike", which is named like its object.
  'object/bike: dataset/repair_figures include.0',
  'object/bike: dataset/repair_figures dimensions.1.field',
  'object/bike: dataset/repair_figures dimensions.3.field',
  'object/bike: object/repair fields.bike',
  'object/bike: view/repair listViews.open.columns.1',
  'object/bike: view/repair listViews.open.columns.2',
  'object/bike: seed/workshop_repairs externalId.0',
  ...Array.from({ length: 15 }, (_, at) => `object/bike: seed/workshop_repairs records.${at}.bike`),
  'repair.bike: seed/workshop_bikes object',
  // The dimension "status", which is named like its field.
  'repair.status: dashboard/workshop_overview widgets.0.filter.status',
  // The object "repair", which is named like its view.
  'view/repair: dataset/repair_figures object',
  'view/repair: seed/workshop_repairs object',
  'view/repair: object/bike fields.spent.summaryOperations.object',
];

/** A refusal lists only errors, so the policy makes errors of the warnings too. */
const WARNINGS = RULE_NAMES.filter((rule) => rule.endsWith('-unknown'));

/** Each place where a word stands in a body, in a key or in a text. It knows nothing of references. */
function placesOf(word, value, path = ''): string[] {
  if (typeof value === 'string') return value.split(/\W/).includes(word) ? [path] : [];
  return Object.entries(value ?? {}).flatMap(([key, part]) => {
    const at = path ? `${path}.${key}` : key;
    return [...(key === word ? [at] : []), ...placesOf(word, part, at)];
  });
}

it('gives a finding at every place that names a removed field or item of the example', async () => {
  const { items } = await loadDefinitions([join(ROOT, 'examples/bike-shop')], { types, origin: 'runtime' });
  const all = items.map(({ ref, definition }) => ({ ...ref, body: definition.body }));
  const bundle = {};
  for (const { type, body } of all) (bundle[type] ??= []).push(body);
  const { world } = given(apply(bundle), () => ({ kind: 'setPolicy', policy: { refuse: WARNINGS } }));
  const removals = all.flatMap((item) => [
    { item, word: item.name, what: `${item.type}/${item.name}`, step: remove(item.type, item.name) },
    ...Object.keys(item.type === 'object' ? item.body.fields : {}).map((word) => {
      const { [word]: _, ...fields } = item.body.fields as object as Record<string, unknown>;
      return {
        item,
        word,
        what: `${item.name}.${word}`,
        step: save('object', { ...item.body, fields }, { force: true }),
      };
    }),
  ]);
  const silent = removals.flatMap(({ item, word, what, step }) => {
    let findings;
    try {
      findings = world.decide(step).advisories;
    } catch (refusal) {
      findings = refusal.issues;
    }
    const found = findings.map((finding) => `${finding.item.type}/${finding.item.name} ${finding.path}`);
    return all
      .filter((other) => other !== item)
      .flatMap(({ type, name, body }) => placesOf(word, body).map((path) => `${type}/${name} ${path}`))
      .filter((place) => !found.includes(place) && !/[ .]name$/.test(place))
      .map((place) => `${what}: ${place}`);
  });
  expect(removals.length).toBeGreaterThan(20);
  expect(silent.toSorted()).toEqual(MERE_TEXT.toSorted());
});
