import type { ReactNode } from 'react';
import type { FieldSource, Item, Json } from '../api/replies';
import { authored, isJson, labelOf, numeral, objectIn, textIn, words } from '../format';
import { hrefToItem } from '../state/route';
import { Card, Facts, Table } from '../ui/layout';
import { Badge } from '../ui/marks';
import { Paged } from '../ui/paging';
import { FieldOrigin } from './field-origin';
import { inBrief } from '../ui/in-brief';

const MOST_COLUMNS = 24;
const FIELD_FLAGS = ['required', 'unique', 'readonly', 'multiple', 'hidden'];

/** A list or a map of objects, such as widgets or list views, as the rows of a table. */
function rowsOf(value: unknown): Json[] | undefined {
  if (Array.isArray(value)) return value.length > 0 && value.every(isJson) ? value : undefined;
  const entries = isJson(value) ? Object.entries(value) : [];
  const rows = entries.flatMap(([key, entry]) => (isJson(entry) ? [{ key, ...entry }] : []));
  return rows.length > 0 && rows.length === entries.length ? rows : undefined;
}

const isBlock = (value: unknown): value is Json => isJson(value) && Object.keys(value).length > 0;

export function FieldsTab({ item: { type, item } }: { item: Item }): ReactNode {
  const body = authored(item);
  const fields = ['object', 'object_extension'].includes(type) && isJson(body.fields) ? body.fields : undefined;
  const parts = Object.entries(body)
    .filter(([key]) => !(fields && key === 'fields'))
    .map(([key, value]) => ({ key, value, rows: rowsOf(value) }));
  return (
    <div className="with-aside">
      <div className="stack">
        {fields && (
          <ObjectFields fields={fields} sources={item._fieldSources as Record<string, FieldSource> | undefined} />
        )}
        {parts.map(({ key, value, rows }) =>
          rows ? (
            <Collection key={key} title={words(key)} rows={rows} />
          ) : (
            isBlock(value) && (
              <Card key={key} title={words(key)}>
                <Facts facts={Object.entries(value).map(([name, inner]) => [name, inBrief(inner)])} />
              </Card>
            )
          ),
        )}
      </div>
      <Card title="Properties">
        <Facts
          facts={parts
            .filter(({ value }) => !rowsOf(value) && !isBlock(value))
            .map(({ key, value }) => [
              key,
              type === 'object_extension' && key === 'extend' ? (
                <a href={hrefToItem({ type: 'object', name: String(value) })}>{inBrief(value)}</a>
              ) : (
                inBrief(value)
              ),
            ])}
        />
      </Card>
    </div>
  );
}

function ObjectFields({ fields, sources }: { fields: Json; sources?: Record<string, FieldSource> }): ReactNode {
  const sourceByField = new Map(Object.entries(sources ?? {}));
  const all = Object.entries(fields).map(([name, field]) => ({ name, field: isJson(field) ? field : {} }));
  return (
    <Card title="Fields" aside={<span className="count">{numeral(all.length)}</span>}>
      <Paged rows={all} size={100}>
        {(rows) => (
          <Table label="Fields" columns={['Name', 'Label', 'Type', 'Details', ...(sources ? ['From'] : [])]}>
            {rows.map(({ name, field }) => (
              <tr key={name}>
                <td className="mono nowrap">{name}</td>
                <td>{labelOf(field.label)}</td>
                <td className="mono muted nowrap">{inBrief(field.type)}</td>
                <td>
                  <FieldDetails field={field} />
                </td>
                {sources && (
                  <td>
                    <FieldOrigin source={sourceByField.get(name)} />
                  </td>
                )}
              </tr>
            ))}
          </Table>
        )}
      </Paged>
    </Card>
  );
}

function FieldDetails({ field }: { field: Json }): ReactNode {
  const { reference, options, defaultValue, expression } = field;
  const summary = objectIn(field.summaryOperations);
  const formula = textIn(expression) ?? textIn(objectIn(expression).source);
  const choices: unknown[] = Array.isArray(options) ? options : [];
  return (
    <span className="badges">
      {typeof reference === 'string' && (
        <a className="mono" href={hrefToItem({ type: 'object', name: reference })}>
          → {reference}
        </a>
      )}
      {formula && <code className="prose">{formula}</code>}
      {typeof summary.object === 'string' && (
        <span className="muted">
          {words(String(summary.function))} of{' '}
          {summary.function === 'count' ? summary.object : `${summary.object}.${String(summary.field)}`}
        </span>
      )}
      {FIELD_FLAGS.filter((flag) => field[flag] === true).map((flag) => (
        <Badge key={flag}>{flag}</Badge>
      ))}
      {choices.length > 0 && <span className="muted">{inBrief(choices)}</span>}
      {defaultValue !== undefined && <Badge>default {inBrief(defaultValue, 30)}</Badge>}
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
                  <td key={column} className={typeof row[column] === 'object' ? 'phrase' : undefined}>
                    {Object.hasOwn(row, column) && inBrief(row[column], 70)}
                  </td>
                ))}
              </tr>
            ))}
          </Table>
        )}
      </Paged>
    </Card>
  );
}
