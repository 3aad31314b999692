import type { ReactNode } from 'react';
import { setAt } from '../code/text-edits';
import { objectIn, textIn } from '../format';
import type { Option } from '../state/names';
import { Select } from '../ui/inputs';
import { ChoiceControl, ItemControl, Placed, TextControl } from './controls';
import { useForm, usePlace } from './document';
import { FieldControl } from './field-controls';
import { Fields } from './fields';
import { Validations } from './validations';

const SHARING: Option[] = [
  ['private', 'Its owner'],
  ['public_read', 'Everyone reads, and its owner writes'],
  ['public_read_write', 'Everyone reads and writes'],
  ['controlled_by_parent', 'Whoever has its master'],
];

const TENANCY: Option[] = [
  ['', 'Cannot use its records'],
  ['true', 'Each has its own records'],
  ['false', 'All read the same records'],
];

export function ObjectForm(): ReactNode {
  const { body, organization } = useForm();
  const object = textIn(body.name);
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
      {organization === undefined && <TenancyControl />}
      <TextControl at={['description']} label="Description" isLong />
      <Fields object={object} />
      <Validations object={object} />
    </>
  );
}

function TenancyControl(): ReactNode {
  const { edit } = useForm();
  const { value, faults } = usePlace(['tenancy']);
  const { enabled } = objectIn(value);
  const choose = (chosen: string): void =>
    edit(chosen === '' ? setAt(['tenancy'], undefined) : setAt(['tenancy', 'enabled'], chosen === 'true'));
  return (
    <Placed at={['tenancy']}>
      <Select
        label="Organizations"
        faults={faults}
        options={TENANCY}
        value={typeof enabled === 'boolean' ? String(enabled) : ''}
        onChange={choose}
      />
    </Placed>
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
