import { type ReactNode, useState } from 'react';
import type { Json } from '../api/replies';
import { setAt } from '../code/text-edits';
import { labelOf, objectIn, objectsIn, textIn } from '../format';
import { optionsOfMap, useNames, type Option } from '../state/names';
import { Icon } from '../ui/icon';
import { Select } from '../ui/inputs';
import { Table } from '../ui/layout';
import { ChoiceControl, Faults, freeName, TextControl } from './controls';
import { isWithin, useForm } from './document';
import { ExpressionControl, useFields } from './field-controls';
import { Adder, PartList, partsAt } from './part-list';

const ON_OBJECTS = {
  allowRead: 'Read',
  allowCreate: 'Create',
  allowEdit: 'Edit',
  allowDelete: 'Delete',
  viewAllRecords: 'See all',
  modifyAllRecords: 'Change all',
};

const ON_FIELDS = { readable: 'Read', editable: 'Edit' };

const OPERATIONS: Option[] = [
  ['all', 'Everything'],
  ['select', 'Reading'],
  ['insert', 'Creating'],
  ['update', 'Editing'],
  ['delete', 'Deleting'],
];

export function PermissionForm(): ReactNode {
  const { body, edit } = useForm();
  const objects: Option[] = [['*', 'Every object'], ...useNames('object')];
  const granted = Object.keys(objectIn(body.objects));
  const rules = objectsIn(body.rowLevelSecurity).map(({ name }) => String(name));
  return (
    <>
      <TextControl at={['label']} label="Label" />
      <Matrix list="objects" title="Objects" rights={ON_OBJECTS} holds={holdsOnObject}>
        <Adder
          noun="object"
          choices={objects.filter(([name]) => !granted.includes(name))}
          onAdd={(name) => edit(setAt(['objects', name], { allowRead: true }))}
        />
      </Matrix>
      <Matrix
        list="fields"
        title="Limits on fields"
        rights={ON_FIELDS}
        holds={(grant, right) => (right === 'readable' ? grant.readable !== false : grant.editable === true)}
      >
        <FieldAdder objects={objects.slice(1)} />
      </Matrix>
      <PartList
        at={['rowLevelSecurity']}
        title="Row rules"
        noun="row rule"
        titleOf={({ value }) => labelOf(value.label) ?? String(value.name)}
        detailOf={({ value }) => textIn(value.object)}
        add={(label) => [
          setAt(['rowLevelSecurity', -1], {
            name: freeName(label, rules, 'rule'),
            label,
            object: granted[0] ?? '',
            operation: 'all',
          }),
        ]}
      >
        {({ at, value }) => (
          <>
            <ChoiceControl at={[...at, 'object']} label="Object" options={objects} />
            <ChoiceControl at={[...at, 'operation']} label="Holds for" options={OPERATIONS} />
            <ExpressionControl
              at={[...at, 'using']}
              label="Only records where"
              hint="Such as region == current_user.region"
              prefix=""
              object={value.object === '*' ? undefined : textIn(value.object)}
            />
          </>
        )}
      </PartList>
    </>
  );
}

/** Seeing or changing all records brings the plain rights along, unless they are switched off. */
function holdsOnObject(grant: Json, right: string): boolean {
  const changesAll = grant.modifyAllRecords === true;
  const implied =
    right === 'allowRead'
      ? changesAll || grant.viewAllRecords === true
      : changesAll && ['allowEdit', 'allowDelete'].includes(right);
  return (grant[right] ?? implied) === true;
}

interface MatrixProps {
  list: string;
  title: string;
  rights: Record<string, string>;
  holds: (grant: Json, right: string) => boolean;
  children: ReactNode;
}

function Matrix({ list, title, rights, holds, children }: MatrixProps): ReactNode {
  const { body, findings, edit } = useForm();
  const rows = partsAt(body, [list]);
  return (
    <section className="parts wide" aria-label={title}>
      <h3>{title}</h3>
      {rows.length > 0 && (
        <Table label={`Rights on ${list}`} columns={['Name', ...Object.values(rights), 'Remove']}>
          {rows.map(({ at, key, value }) => (
            <tr key={key} data-path={at.join('.')}>
              <td>
                <span className="mono">{key === '*' ? 'Every object' : key}</span>
                <Faults faults={findings.filter(({ path }) => isWithin(path, at)).map(({ message }) => message)} />
              </td>
              {Object.entries(rights).map(([right, label]) => (
                <td key={right}>
                  <input
                    type="checkbox"
                    aria-label={`${label} ${key}`}
                    checked={holds(value, right)}
                    onChange={({ target }) => edit(setAt([...at, right], target.checked))}
                  />
                </td>
              ))}
              <td>
                <button
                  type="button"
                  className="small"
                  aria-label={`Remove ${key}`}
                  onClick={() => edit(setAt(at, undefined))}
                >
                  <Icon name="close" />
                </button>
              </td>
            </tr>
          ))}
        </Table>
      )}
      {children}
    </section>
  );
}

function FieldAdder({ objects }: { objects: Option[] }): ReactNode {
  const { body, edit } = useForm();
  const [object, setObject] = useState('');
  const fields = optionsOfMap(useFields(object || undefined)).filter(
    ([name]) => !(`${object}.${name}` in objectIn(body.fields)),
  );
  return (
    <div className="filters">
      <Select label="Limit a field of" options={[['', 'Choose…'], ...objects]} value={object} onChange={setObject} />
      {object !== '' && (
        <Adder
          key={object}
          noun="limit"
          choices={fields}
          onAdd={(field) => edit(setAt(['fields', `${object}.${field}`], { readable: false, editable: false }))}
        />
      )}
    </div>
  );
}
