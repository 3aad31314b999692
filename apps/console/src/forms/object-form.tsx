import type { ReactNode } from 'react';
import { textIn } from '../format';
import type { Option } from '../state/names';
import { ChoiceControl, ItemControl, TextControl } from './controls';
import { useForm } from './document';
import { FieldControl } from './field-controls';
import { Fields } from './fields';
import { Validations } from './validations';

const SHARING: Option[] = [
  ['private', 'Its owner'],
  ['public_read', 'Everyone reads, and its owner writes'],
  ['public_read_write', 'Everyone reads and writes'],
  ['controlled_by_parent', 'Whoever has its master'],
];

export function ObjectForm(): ReactNode {
  const object = textIn(useForm().body.name);
  return (
    <>
      <TextControl at={['label']} label="Label" />
      <TextControl at={['pluralLabel']} label="Label for several" />
      <FieldControl at={['nameField']} label="A record is known by" object={object} none="Its name, title or label" />
      <ChoiceControl
        at={['sharingModel']}
        label="Among members, a record is for"
        options={SHARING}
        none="Its owner, by default"
      />
      <TextControl at={['description']} label="Description" isLong />
      <Fields object={object} />
      <Validations object={object} />
    </>
  );
}

export function ExtensionForm(): ReactNode {
  const object = textIn(useForm().body.extend);
  return (
    <>
      <ItemControl at={['extend']} label="Adds to" type="object" />
      <Fields object={object} />
      <Validations object={object} />
    </>
  );
}
