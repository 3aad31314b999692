import { type ReactNode, useState } from 'react';
import type { Json } from '../api/replies';
import { valueAt } from '../code/text-edits';
import { clipped, isJson, labelOf, objectIn, objectsIn } from '../format';
import { inBrief } from '../ui/in-brief';
import { targetOf } from '../state/names';
import { Table } from '../ui/layout';
import { nameOfRecord, useRecordNames } from './record-names';

const LONGEST_TEXT = 120;

/** The object's fields, the id, and then whichever of the server's own fields have a value on this page. */
function columnsOf({ fields }: Json, records: Json[]): string[] {
  const declared = [...Object.keys(isJson(fields) ? fields : {}), 'id'];
  const given = new Set(records.flatMap((record) => Object.keys(record)));
  const filled = [...given].filter((key) => records.some((record) => (record[key] ?? null) !== null));
  return [...new Set([...declared.filter((key) => given.has(key)), ...filled])];
}

interface Props {
  object: Json;
  records: Json[];
  onEdit?: (id: string) => void;
}

export function RecordTable({ object, records, onEdit }: Props): ReactNode {
  const [columns, fields] = [columnsOf(object, records), objectIn(object.fields)];
  const names = useRecordNames(fields, records);
  const shown = (column: string, value: unknown): unknown => {
    const options = objectsIn(valueAt(fields, [column, 'options']));
    if (options.length === 0 && targetOf(fields[column]) === undefined) return value;
    const nameOf = (one: unknown): string =>
      names.get(`${column} ${String(one)}`) ??
      labelOf(options.find((option) => option.value === one)?.label) ??
      inBrief(one);
    return [value].flat().map(nameOf).join(', ');
  };
  const headings = columns.map((column) => labelOf(valueAt(fields, [column, 'label'])) ?? column);
  return (
    <Table label="Records" columns={onEdit ? ['Action', ...headings] : headings}>
      {records.map((record, index) => (
        // An external table may have no id.
        <tr key={JSON.stringify([index, record.id])}>
          {onEdit && (
            <td>
              {(record.id ?? null) !== null && (
                <button
                  type="button"
                  className="small"
                  aria-label={`Edit ${nameOfRecord(record, undefined, object)}`}
                  onClick={() => onEdit(String(record.id))}
                >
                  Edit
                </button>
              )}
            </td>
          )}
          {columns.map((column) => (
            <Cell key={column} value={shown(column, record[column] ?? '')} />
          ))}
        </tr>
      ))}
    </Table>
  );
}

function Cell({ value }: { value: unknown }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const shown = isWhole ? text : clipped(text, LONGEST_TEXT);
  return (
    <td className={text.length > 40 ? 'long-text' : 'nowrap'}>
      {shown}{' '}
      {shown !== text && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          Show all
        </button>
      )}
    </td>
  );
}
