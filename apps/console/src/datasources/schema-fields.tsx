import type { ReactNode } from 'react';
import type { Json, JsonSchema } from '../api/replies';
import { words } from '../format';
import type { Option } from '../state/names';
import { Input, Select } from '../ui/inputs';

const HINTS: Partial<Record<string, string>> = {
  filename: "Relative to the server's datasources folder.",
  url: 'Instead of host, port and database. Leave the password out.',
  statementTimeout: 'In milliseconds.',
};

/** An input for each property of a driver's schema. A property that is left empty is left out. */
export function SchemaFields({
  schema,
  value,
  onChange,
}: {
  schema: JsonSchema;
  value: Json;
  onChange: (value: Json) => void;
}): ReactNode {
  return Object.entries(schema.properties ?? {}).map(([key, property]) => (
    <SchemaField
      key={key}
      name={key}
      schema={property}
      value={value[key]}
      onChange={(changed) => onChange({ ...value, [key]: changed })}
    />
  ));
}

interface SchemaFieldProps {
  name: string;
  schema: JsonSchema;
  value: unknown;
  onChange: (value: unknown) => void;
}

const textOf = (value: unknown): string =>
  value === undefined ? '' : typeof value === 'string' ? value : JSON.stringify(value);

function SchemaField({ name, schema, value, onChange }: SchemaFieldProps): ReactNode {
  const field = { label: words(name), hint: schema.description ?? HINTS[name], value: textOf(value) };
  const choices = schema.type === 'boolean' ? [true, false] : schema.enum;
  if (choices) {
    const options = choices.map((choice): Option => [textOf(choice), words(textOf(choice))]);
    return (
      <Select
        {...field}
        options={[['', 'Default'], ...options]}
        onChange={(text) => onChange(choices.find((choice) => textOf(choice) === text))}
      />
    );
  }
  if (schema.type === 'integer' || schema.type === 'number') {
    return (
      <Input
        {...field}
        type="number"
        min={schema.minimum}
        max={schema.maximum}
        onChange={(text) => onChange(text === '' ? undefined : Number(text))}
      />
    );
  }
  return <Input {...field} onChange={(text) => onChange(text === '' ? undefined : text)} />;
}
