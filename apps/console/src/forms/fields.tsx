import type { ReactNode } from 'react';
import type { Json } from '../api/replies';
import { type At, renameKey, setAt, type TextEdit, valueAt } from '../code/text-edits';
import { labelOf, objectIn, objectsIn, textIn, words } from '../format';
import type { Option } from '../state/names';
import { ChoiceControl, FlagControl, freeName, ItemControl, NameInput, NumberControl, TextControl } from './controls';
import { useAllowed, useForm, useKindChange, usePlace } from './document';
import { ExpressionControl, FieldControl, OptionFilterControl, useFields } from './field-controls';
import { type Part, PartList, partsAt } from './part-list';
import { followField, markRenamed } from './renames';

const NUMBERS = ['number', 'currency', 'percent', 'rating', 'slider', 'progress'];
const TEXTS = ['text', 'textarea', 'email', 'url', 'phone', 'markdown', 'html', 'richtext', 'code'];
const WITH_OPTIONS = ['select', 'multiselect', 'radio', 'checkboxes'];
const LOOKUPS = ['lookup', 'master_detail', 'tree'];
const COMPUTED = ['formula', 'summary', 'autonumber'];

/** The keys that only some types can have. They go when the type changes to another. */
const ONLY_FOR = {
  options: [...WITH_OPTIONS, 'tags'],
  reference: [...LOOKUPS, 'user'],
  deleteBehavior: LOOKUPS,
  expression: ['formula'],
  returnType: ['formula'],
  summaryOperations: ['summary'],
};

const keysOfType = (type: string): string[] =>
  Object.entries(ONLY_FOR).flatMap(([key, owners]) => (owners.includes(type) ? key : []));

const ON_DELETE: Option[] = [
  ['set_null', 'Empty this field'],
  ['restrict', 'Refuse the deletion'],
  ['cascade', 'Delete this record too'],
];

const RESULTS = ['text', 'number', 'currency', 'boolean', 'date', 'datetime'].map((type): Option => [
  type,
  words(type),
]);

export function Fields({ object }: { object: string | undefined }): ReactNode {
  const { body, served } = useForm();
  const taken = Object.keys(useFields(object));
  const lockOf = ({ key }: Part): string | undefined => {
    const extension = textIn(valueAt(served, ['_fieldSources', key, 'extension']));
    return extension && `The extension ${extension} supplies this field, so it is changed there.`;
  };
  return (
    <PartList
      at={['fields']}
      title="Fields"
      noun="field"
      titleOf={({ key, value }) => labelOf(value.label) ?? key}
      detailOf={({ key, value }) =>
        [key, words(textIn(value.type) ?? '').toLowerCase(), value.required === true && 'required']
          .filter(Boolean)
          .join(' · ')
      }
      add={(label) => [
        setAt(['fields', freeName(label, [...taken, ...Object.keys(objectIn(body.fields))], 'field')], {
          type: 'text',
          label,
        }),
      ]}
      lockOf={lockOf}
    >
      {(part) => <FieldForm part={part} object={object} taken={taken} />}
    </PartList>
  );
}

function FieldForm({ part, object, taken }: { part: Part; object: string | undefined; taken: string[] }): ReactNode {
  const { body, served, edit } = useForm();
  const { at, key: name, value: field } = part;
  const type = textIn(field.type) ?? '';
  const types = useAllowed('fields', 'type');
  const rename = (to: string): void =>
    edit(
      ...followField(body, name, to),
      markRenamed(part, name, to, partsAt(body, ['fields']), Object.keys(objectIn(served?.fields))),
      ...(field.name === undefined ? [] : [setAt([...at, 'name'], to)]),
      renameKey(at, to),
    );
  const changeType = useKindChange(at, keysOfType);
  const former = textIn(field.renamedFrom);
  return (
    <>
      <TextControl at={[...at, 'label']} label="Label" />
      <NameInput
        label="Name"
        hint={former && `It is renamed from ${former}, and keeps its values.`}
        name={name}
        taken={taken}
        onRename={rename}
      />
      <ChoiceControl at={[...at, 'type']} label="Type" options={types} also={(chosen) => changeType(type, chosen)} />
      {LOOKUPS.includes(type) && (
        <>
          <ItemControl at={[...at, 'reference']} label="Looks up" type="object" />
          <ChoiceControl
            at={[...at, 'deleteBehavior']}
            label="When that record is deleted"
            options={ON_DELETE}
            none="The default"
          />
        </>
      )}
      {TEXTS.includes(type) && <NumberControl at={[...at, 'maxLength']} label="Most characters" />}
      {NUMBERS.includes(type) && (
        <>
          <NumberControl at={[...at, 'min']} label="Smallest value" />
          <NumberControl at={[...at, 'max']} label="Largest value" />
        </>
      )}
      {[...NUMBERS, 'formula'].includes(type) && <NumberControl at={[...at, 'scale']} label="Decimals" />}
      {type === 'autonumber' && (
        <TextControl at={[...at, 'autonumberFormat']} label="Format" hint="Such as R-{0000}." />
      )}
      {type === 'formula' && (
        <>
          <ChoiceControl at={[...at, 'returnType']} label="Gives" options={RESULTS} none="Whatever it works out" />
          <ExpressionControl
            at={[...at, 'expression']}
            label="Formula"
            hint="Such as record.price * 1.25"
            object={object}
          />
        </>
      )}
      {type === 'summary' && <SummaryForm at={[...at, 'summaryOperations']} />}
      {(type === 'formula' || type === 'summary') && (field.expression ?? field.summaryOperations) === undefined && (
        <p className="wide fault">This field stays empty until you say what it works out.</p>
      )}
      {WITH_OPTIONS.includes(type) && <Options at={[...at, 'options']} />}
      {!COMPUTED.includes(type) && (
        <>
          <DefaultControl at={[...at, 'defaultValue']} type={type} options={objectsIn(field.options)} />
          <div className="wide row">
            <FlagControl at={[...at, 'required']} label="Required" />
            <FlagControl at={[...at, 'unique']} label="Unique" />
            <FlagControl at={[...at, 'readonly']} label="Read-only" />
          </div>
        </>
      )}
    </>
  );
}

function DefaultControl({ at, type, options }: { at: At; type: string; options: Json[] }): ReactNode {
  const about = { at, label: 'Default' };
  if (NUMBERS.includes(type)) return <NumberControl {...about} />;
  if (type === 'boolean' || type === 'toggle') return <FlagControl at={at} label="On by default" />;
  if (type !== 'select' && type !== 'radio') return TEXTS.includes(type) && <TextControl {...about} />;
  const choices = options.flatMap(({ value, label }): Option[] =>
    typeof value === 'string' ? [[value, labelOf(label) ?? value]] : [],
  );
  return <ChoiceControl {...about} options={choices} none="None" />;
}

function SummaryForm({ at }: { at: At }): ReactNode {
  const summary = objectIn(usePlace(at).value);
  const child = textIn(summary.object);
  const functions = useAllowed('fields', 'summaryOperations', 'function');
  // A count needs a field too, and any will do.
  const countIds = (chosen: string): TextEdit[] =>
    chosen === 'count' && !summary.field ? [setAt([...at, 'field'], 'id')] : [];
  return (
    <>
      <ItemControl at={[...at, 'object']} label="Over the records of" type="object" />
      <ChoiceControl at={[...at, 'function']} label="Works out" options={functions} also={countIds} />
      <FieldControl at={[...at, 'field']} label="Of the field" object={child} />
      <FieldControl
        at={[...at, 'relationshipField']}
        label="Linked by"
        object={child}
        none="Its one lookup to this object"
      />
      <OptionFilterControl at={[...at, 'filter']} label="Only where" object={child} />
    </>
  );
}

function Options({ at }: { at: At }): ReactNode {
  const values = objectsIn(usePlace(at).value).map(({ value }) => String(value));
  return (
    <PartList
      at={at}
      title="Options"
      noun="option"
      titleOf={({ value }) => labelOf(value.label) ?? String(value.value)}
      detailOf={({ value }) => String(value.value)}
      add={(label) => [setAt([...at, -1], { label, value: freeName(label, values, 'option') })]}
    >
      {(option) => (
        <>
          <TextControl at={[...option.at, 'label']} label="Label of the option" />
          <TextControl
            at={[...option.at, 'value']}
            label="Stored as"
            hint="Records keep the value that they were saved with."
          />
        </>
      )}
    </PartList>
  );
}
