import { matches } from './query-model';

/** A dataset's answer, worked out in memory from lists of rows. It shares no code with the product. */

const DAY_MS = 86_400_000;
const iso = (time) => new Date(time).toISOString().slice(0, 10);

/** The label of a day's period, and the period's first day. */
function periodOf(day, unit) {
  const [year, month] = day.split('-');
  const quarter = Math.ceil(month / 3);
  const monday = Date.parse(day) - ((new Date(day).getUTCDay() + 6) % 7) * DAY_MS;
  const weekYear = iso(monday + 3 * DAY_MS).slice(0, 4);
  const week = Math.floor((monday + 3 * DAY_MS - Date.parse(weekYear)) / (7 * DAY_MS)) + 1;
  const [label, raw] = {
    day: [day, day],
    week: [`${weekYear}-W${String(week).padStart(2, '0')}`, iso(monday)],
    month: [`${year}-${month}`, `${year}-${month}-01`],
    quarter: [`${year}-Q${quarter}`, `${year}-${String(quarter * 3 - 2).padStart(2, '0')}-01`],
    year: [year, `${year}-01-01`],
  }[unit]!;
  return { label, raw };
}

/** The groups that a row is in, for one dimension. A list has one for each entry. */
function keysOf(row, { field }, { dateGranularity, timezone }, labelOf) {
  const values = [row[field]].flat();
  return (values.length > 0 ? values : [null]).map((raw) => {
    if (raw === null) return { raw, label: null };
    if (field === 'day') return periodOf(raw, dateGranularity ?? 'day');
    if (field !== 'at' || !dateGranularity) return { raw, label: labelOf(field, raw) };
    return periodOf(new Date(raw).toLocaleDateString('sv', { timeZone: timezone }), dateGranularity);
  });
}

function valueOf(measure, rows, dataset, zone) {
  const { aggregate, field, filter, derived } = measure;
  const own = rows.filter((row) => !filter || matches(row, filter, zone));
  if (derived) {
    const [left, right] = derived.of.map((name) => valueOf(named(dataset.measures, name), own, dataset, zone));
    if (left === null || right === null || (derived.op === 'ratio' && right === 0)) return null;
    return { ratio: left / right, sum: left + right, difference: left - right, product: left * right }[derived.op] + 0;
  }
  const values = own.map((row) => row[field ?? 'id']).filter((value) => value !== null);
  const cents = values.reduce((sum, value) => sum + Math.round(value * 100), 0);
  if (aggregate === 'count') return values.length;
  if (aggregate === 'count_distinct') return new Set(values).size;
  if (aggregate === 'sum') return cents / 100;
  if (values.length === 0) return null;
  if (aggregate === 'avg') return cents / (values.length * 100);
  return values.reduce((best, value) => (value < best === (aggregate === 'min') ? value : best));
}

const named = (members, name) => members.find((member) => member.name === name);
const dictionary = new Intl.Collator('en');

function compare(left, right, sign = 1) {
  if (left === null || right === null) return Number(left === null) - Number(right === null);
  return sign * (typeof left === 'string' ? dictionary.compare(left, right) : Number(left) - Number(right));
}

export function figuresOf(all, dataset, selection, labelOf) {
  const { timezone, order = {}, offset = 0, limit = Infinity } = selection;
  const rows = all.filter((row) =>
    [dataset.filter, selection.runtimeFilter].every((one) => matches(row, one, timezone)),
  );
  const groupsBy = (names, terms: [string, unknown][] = []) => {
    const groups = new Map(names.length === 0 ? [['[]', { keys: [], rows: [] as object[] }]] : []);
    for (const row of rows) {
      const lists = names.map((name) => keysOf(row, named(dataset.dimensions, name), selection, labelOf));
      for (const keys of lists.reduce((ways, list) => ways.flatMap((way) => list.map((key) => [...way, key])), [[]])) {
        const id = JSON.stringify(keys);
        groups.set(id, { keys, rows: [...(groups.get(id)?.rows ?? []), row] });
      }
    }
    const part = (keys, which) => Object.fromEntries(names.map((name, at) => [name, keys[at][which]]));
    const measured = (own) =>
      selection.measures.map((name) => [name, valueOf(named(dataset.measures, name), own, dataset, timezone)]);
    return [...groups.values()]
      .map(({ keys, rows: own }) => ({
        row: { ...part(keys, 'label'), ...Object.fromEntries(measured(own)) },
        raw: part(keys, 'raw'),
      }))
      .sort(
        (one, other) =>
          [
            ...terms.map(([name, way]) => compare(one.row[name], other.row[name], way === 'desc' ? -1 : 1)),
            ...['row', 'raw'].flatMap((side) => names.map((name) => compare(one[side][name], other[side][name]))),
          ].find(Boolean) ?? 0,
      );
  };
  const main = groupsBy(selection.dimensions, Object.entries(order)).slice(offset, offset + limit);
  return {
    rows: main.map(({ row }) => row),
    drillRawRows: main.map(({ raw }) => raw),
    totals: selection.totals.groupings.map((dimensions) => ({
      dimensions,
      rows: groupsBy(dimensions).map(({ row }) => row),
    })),
  };
}
