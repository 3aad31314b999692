import type { ReactNode } from 'react';
import type { Item, Json } from '../api/replies';
import { authored, clipped, isJson, labelOf, numeral, words } from '../format';
import { hrefToItem } from '../state/route';
import { Card, Facts, Table } from '../ui/layout';
import { Badge } from '../ui/marks';
import { Paged } from '../ui/paging';

const MOST_COLUMNS = 6;
const FIELD_FLAGS = ['required', 'unique', 'readonly', 'multiple', 'hidden'];

/** Any value on one line. The source has the whole of it. */
function inBrief(value: unknown): string {
  if (value === undefined) return '';
  const isWords = Array.isArray(value) && value.length > 0 && value.every((entry) => typeof entry === 'string');
  return clipped(typeof value === 'string' ? value : isWords ? value.join(', ') : JSON.stringify(value), 200);
}

/** A list or a map of objects, such as widgets or list views, as the rows of a table. */
function rowsOf(value: unknown): Json[] | undefined {
  if (Array.isArray(value)) return value.length > 0 && value.every(isJson) ? value : undefined;
  const entries = isJson(value) ? Object.entries(value) : [];
  const rows = entries.flatMap(([key, entry]) => (isJson(entry) ? [{ key, ...entry }] : []));
  return rows.length > 0 && rows.length === entries.length ? rows : undefined;
}

export function FieldsTab({ item: { type, item } }: { item: Item }): ReactNode {
  const body = authored(item);
  const fields = type === 'object' && isJson(body.fields) ? body.fields : undefined;
  const parts = Object.entries(body)
    .filter(([key]) => !(fields && key === 'fields'))
    .map(([key, value]) => ({ key, value, rows: rowsOf(value) }));
  return (
    <div className="with-aside">
      <div className="stack">
        {fields && <ObjectFields fields={fields} />}
        {parts.map(({ key, rows }) => rows && <Collection key={key} title={words(key)} rows={rows} />)}
      </div>
      <Card title="Properties">
        <Facts facts={parts.filter(({ rows }) => !rows).map(({ key, value }) => [key, inBrief(value)])} />
      </Card>
    </div>
  );
}

function ObjectFields({ fields }: { fields: Json }): ReactNode {
  const all = Object.entries(fields).map(([name, field]) => ({ name, field: isJson(field) ? field : {} }));
  return (
    <Card title="Fields" aside={<span className="count">{numeral(all.length)}</span>}>
      <Paged rows={all} size={100}>
        {(rows) => (
          <Table label="Fields" columns={['Name', 'Label', 'Type', 'Details']}>
            {rows.map(({ name, field }) => (
              <tr key={name}>
                <td className="mono nowrap">{name}</td>
                <td>{labelOf(field.label)}</td>
                <td className="mono muted nowrap">{inBrief(field.type)}</td>
                <td>
                  <FieldDetails field={field} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Paged>
    </Card>
  );
}

function FieldDetails({ field }: { field: Json }): ReactNode {
  const { reference, options, defaultValue } = field;
  const choices: unknown[] = Array.isArray(options) ? options : [];
  return (
    <span className="badges">
      {typeof reference === 'string' && (
        <a className="mono" href={hrefToItem({ type: 'object', name: reference })}>
          → {reference}
        </a>
      )}
      {FIELD_FLAGS.filter((flag) => field[flag] === true).map((flag) => (
        <Badge key={flag}>{flag}</Badge>
      ))}
      {choices.length > 0 && (
        <span className="muted">{inBrief(choices.map((choice) => (isJson(choice) ? choice.value : choice)))}</span>
      )}
      {defaultValue !== undefined && <Badge>default {clipped(inBrief(defaultValue), 30)}</Badge>}
    </span>
  );
}

function Collection({ title, rows: all }: { title: string; rows: Json[] }): ReactNode {
  const columns = [...new Set(all.flatMap((row) => Object.keys(row)))].slice(0, MOST_COLUMNS);
  return (
    <Card title={title} aside={<span className="count">{numeral(all.length)}</span>}>
      <Paged rows={all} size={50}>
        {(rows) => (
          <Table label={title} columns={columns}>
            {rows.map((row, index) => (
              <tr key={index}>
                {columns.map((column) => (
                  <td key={column}>{Object.hasOwn(row, column) && clipped(inBrief(row[column]), 80)}</td>
                ))}
              </tr>
            ))}
          </Table>
        )}
      </Paged>
    </Card>
  );
}
