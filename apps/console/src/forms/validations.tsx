import type { ReactNode } from 'react';
import { setAt, valueAt } from '../code/text-edits';
import { labelOf, objectsIn, words } from '../format';
import { type Option, optionsOfMap } from '../state/names';
import { ChoiceControl, FlagControl, freeName, SeveralControl, TextControl } from './controls';
import { useForm, useKindChange } from './document';
import { ExpressionControl, FieldControl, useFields } from './field-controls';
import { type Part, PartList } from './part-list';

const KINDS: Option[] = [
  ['script', 'A condition'],
  ['cross_field', 'A condition on several fields'],
  ['format', "A field's format"],
  ['state_machine', 'The steps that a field may take'],
];

const FORMATS = ['email', 'url', 'phone', 'json'].map((format): Option => [format, words(format)]);

const SEVERITIES: Option[] = [
  ['warning', 'Is saved with a warning'],
  ['error', 'Is refused'],
];

/** The keys of each kind that the form shows. */
const KEYS: Partial<Record<string, string[]>> = {
  script: ['condition'],
  cross_field: ['condition', 'fields'],
  format: ['field', 'format', 'regex'],
  state_machine: ['field', 'transitions'],
};

export function Validations({ object }: { object: string | undefined }): ReactNode {
  const names = objectsIn(useForm().body.validations).map(({ name }) => String(name));
  return (
    <PartList
      at={['validations']}
      title="Validations"
      noun="validation"
      titleOf={({ value }) => labelOf(value.label) ?? words(String(value.name))}
      detailOf={({ value }) => (value.active === false ? 'switched off' : labelOf(value.message))}
      add={(label) => [
        setAt(['validations', -1], { name: freeName(label, names, 'rule'), label, type: 'script', message: label }),
      ]}
    >
      {(part) => <ValidationForm part={part} object={object} />}
    </PartList>
  );
}

function ValidationForm({ part: { at, value: rule }, object }: { part: Part; object: string | undefined }): ReactNode {
  const fields = useFields(object);
  const keys = KEYS[String(rule.type)] ?? [];
  const changeKind = useKindChange(at, (kind) => KEYS[kind] ?? []);
  const states = objectsIn(valueAt(fields, [String(rule.field), 'options'])).map(({ value, label }): Option => [
    String(value),
    labelOf(label) ?? String(value),
  ]);
  return (
    <>
      <TextControl at={[...at, 'message']} label="Message when it fails" />
      <ChoiceControl
        at={[...at, 'type']}
        label="Checks"
        hint={keys.length === 0 ? 'This kind is changed in the JSON.' : undefined}
        options={KINDS}
        also={(chosen) => changeKind(String(rule.type), chosen)}
      />
      <ChoiceControl
        at={[...at, 'severity']}
        label="A record that fails"
        options={SEVERITIES}
        none="Is refused, by default"
      />
      {keys.includes('condition') && (
        <ExpressionControl
          at={[...at, 'condition']}
          label="It fails when"
          hint="Such as record.price < 0"
          object={object}
        />
      )}
      {keys.includes('fields') && (
        <SeveralControl at={[...at, 'fields']} label="The fields that it is about" options={optionsOfMap(fields)} />
      )}
      {keys.includes('field') && <FieldControl at={[...at, 'field']} label="Field" object={object} />}
      {keys.includes('format') && (
        <>
          <ChoiceControl at={[...at, 'format']} label="Format" options={FORMATS} none="Only the pattern" />
          <TextControl at={[...at, 'regex']} label="Pattern" hint="A regular expression, such as ^[0-9]{4}$." />
        </>
      )}
      {keys.includes('transitions') &&
        states.map(([state, label]) => (
          <SeveralControl
            key={state}
            at={[...at, 'transitions', state]}
            label={`From ${label} it may go to`}
            options={states.filter(([other]) => other !== state)}
          />
        ))}
      <div className="wide">
        <FlagControl at={[...at, 'active']} label="Switched on" usual />
      </div>
    </>
  );
}
