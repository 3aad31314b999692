/**
 * The rules for the few kinds of item that the property tests make, written a second time from docs/rules.md. It
 * shares no code with the gate, and has no index: it looks at every item as each organization sees it.
 */

interface Item {
  type: string;
  body;
  organizationId?: string;
}

const keyOf = ({ type, body, organizationId }: Item) => [type, body.name, organizationId].filter(Boolean).join('/');

/** The items after some are put or deleted. */
export function withItems(items: Item[], changes: Item[], deletions: boolean[] = []): Item[] {
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  changes.forEach((item, at) => (deletions[at] ? byKey.delete(keyOf(item)) : byKey.set(keyOf(item), item)));
  return [...byKey.values()];
}

/** Each error as `organization item rule target`. */
export function errorsOf(items: Item[], organizations: (string | undefined)[]): Set<string> {
  const errors = new Set<string>();
  for (const organization of organizations) {
    const own = (type, name, id) =>
      items.find((item) => item.type === type && item.body.name === name && item.organizationId === id);
    const seen = (type, name) => own(type, name, organization) ?? own(type, name, undefined);
    for (const item of items.filter((candidate) => seen(candidate.type, candidate.body.name) === candidate))
      for (const [rule, target] of RULES[item.type](item.body, (type, name) => seen(type, name)?.body))
        if (target) errors.add(`${organization} ${keyOf(item)} ${rule} ${target}`);
  }
  return errors;
}

const missing = (find, type, name) => name && !find(type, name) && `${type}/${name}`;

/** Where a path of fields breaks. A missing object is another rule's finding. */
function brokenPath(find, objectName, path) {
  let object = find('object', objectName);
  for (const name of path.split('.')) {
    if (!object || name === 'id') return false;
    if (!object.fields[name]) return `${object.name}.${name}`;
    object = find('object', object.fields[name].reference);
  }
  return false;
}

/** The first lookup of a path that no query can follow, with the object that it leads to, if there is one. */
function barrierIn(find, objectName, path) {
  let object = find('object', objectName);
  for (const name of path.split('.').slice(0, -1)) {
    if (!object?.fields[name]) return undefined;
    const next = find('object', object.fields[name].reference);
    if (!next || next.datasource !== object.datasource) return { away: next?.name };
    object = next;
  }
}

const RULES = {
  datasource: () => [],
  object: ({ datasource, external, fields }, find) => [
    ['datasource-unknown', missing(find, 'datasource', datasource)],
    [
      'external-on-managed',
      external && find('datasource', datasource) && !find('datasource', datasource).schemaMode && datasource,
    ],
    ['object-reference-unknown', missing(find, 'object', fields.link?.reference)],
  ],
  dataset({ object, dimensions: [{ field }] }, find) {
    const barrier = barrierIn(find, object, field);
    return [
      ['object-reference-unknown', missing(find, 'object', object)],
      ['dataset-field-unknown', brokenPath(find, object, field)],
      ['dataset-crosses-datasources', barrier?.away],
      ['dataset-not-runnable', barrier && !barrier.away && 'nowhere'],
    ];
  },
  dashboard({ widgets: [{ dataset: name, values, filter }] }, find) {
    const dataset = find('dataset', name);
    if (!dataset) return [['widget-dataset-unknown', `dataset/${name}`]];
    const barrier = barrierIn(find, dataset.object, Object.keys(filter)[0]);
    return [
      ['dataset-not-runnable', barrier && (barrier.away ? 'elsewhere' : 'nowhere')],
      [
        'widget-measure-unknown',
        !dataset.measures.some((measure) => measure.name === values[0]) && `${name}.${values[0]}`,
      ],
      ['widget-filter-field-unknown', brokenPath(find, dataset.object, Object.keys(filter)[0])],
    ];
  },
  view: ({ object, list }, find) => [
    ['object-reference-unknown', missing(find, 'object', object)],
    ['list-view-field-unknown', brokenPath(find, object, list.columns[0])],
  ],
};
