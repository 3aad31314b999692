import type { ReactNode } from 'react';
import type { Json } from '../api/replies';
import { setAt, valueAt } from '../code/text-edits';
import { labelOf, objectIn, objectsIn, textIn, words } from '../format';
import { optionsOfList, optionsOfMap } from '../state/names';
import { inBrief } from '../ui/in-brief';
import { Checkbox } from '../ui/inputs';
import { ChoiceControl, freeName, ItemControl, NameInput, SeveralControl, TextControl } from './controls';
import { useAllowed, useForm, useSetAside } from './document';
import { FieldControl, OptionFilterControl, useFields } from './field-controls';
import { type Part, PartList, partsAt } from './part-list';
import { markRenamed } from './renames';

const titleOf = ({ value }: Part): string => labelOf(value.label) ?? String(value.name);

export function DatasetForm(): ReactNode {
  const { body } = useForm();
  const object = textIn(body.object);
  const granularities = useAllowed('dimensions', 'dateGranularity');
  const fields = useFields(object);
  const taken = [body.dimensions, body.measures].flatMap(objectsIn).map(({ name }) => String(name));
  const dimensionOf = (field: string): Json => {
    const { label, type } = objectIn(fields[field]);
    const byMonth = (type === 'date' || type === 'datetime') && { type: 'date', dateGranularity: 'month' };
    return { name: freeName(field, taken, 'dimension'), label: labelOf(label) ?? words(field), field, ...byMonth };
  };
  return (
    <>
      <TextControl at={['label']} label="Label" />
      <ItemControl at={['object']} label="Adds up the records of" type="object" />
      <PartList
        at={['dimensions']}
        title="Dimensions"
        noun="dimension"
        titleOf={titleOf}
        detailOf={({ value }) => textIn(value.field)}
        choices={optionsOfMap(fields)}
        add={(field) => [setAt(['dimensions', -1], dimensionOf(field))]}
      >
        {(part) => (
          <>
            <Naming part={part} list="dimensions" taken={taken} />
            <FieldControl at={[...part.at, 'field']} label="Field" object={object} isDeep />
            <ChoiceControl
              at={[...part.at, 'dateGranularity']}
              label="Groups dates by"
              options={granularities}
              none="It is no date"
            />
          </>
        )}
      </PartList>
      <PartList
        at={['measures']}
        title="Measures"
        noun="measure"
        titleOf={titleOf}
        detailOf={({ value }) =>
          [value.aggregate ?? objectIn(value.derived).op, value.field].flatMap((one) => textIn(one) ?? []).join(' of ')
        }
        add={(label) => [
          setAt(['measures', -1], { name: freeName(label, taken, 'measure'), label, aggregate: 'count' }),
        ]}
      >
        {(part) => <MeasureForm part={part} object={object} taken={taken} />}
      </PartList>
    </>
  );
}

function Naming({ part, list, taken }: { part: Part; list: 'dimensions' | 'measures'; taken: string[] }): ReactNode {
  const { body, served, edit } = useForm();
  const [name, siblings] = [String(part.value.name), partsAt(body, [list])];
  const rename = (to: string): void => {
    const inputs = siblings
      .flatMap(({ at }) => partsAt(body, [...at, 'derived', 'of']))
      .filter(({ raw }) => raw === name);
    const stored = objectsIn(served?.[list]).map((one) => String(one.name));
    edit(
      markRenamed(part, name, to, siblings, stored),
      ...[[...part.at, 'name'], ...inputs.map(({ at }) => at)].map((at) => setAt(at, to)),
    );
  };
  const former = textIn(part.value.renamedFrom);
  return (
    <>
      <TextControl at={[...part.at, 'label']} label="Label" />
      <NameInput
        label="Name"
        hint={former && `It is renamed from ${former}, and its widgets follow.`}
        name={name}
        taken={taken}
        onRename={rename}
      />
    </>
  );
}

function MeasureForm({ part, object, taken }: { part: Part; object: string | undefined; taken: string[] }): ReactNode {
  const { body, edit } = useForm();
  const { at, value: measure } = part;
  const [aggregates, operations] = [useAllowed('measures', 'aggregate'), useAllowed('measures', 'derived', 'op')];
  const isDerived = measure.derived !== undefined;
  const others = optionsOfList(body.measures).filter(([name]) => name !== measure.name);
  const { drop, restore } = useSetAside(at);
  const derive = (isOn: boolean): void => {
    const [own, derived] = [['aggregate', 'field', 'filter'], ['derived']];
    const start = isOn ? setAt([...at, 'derived'], { op: 'ratio', of: [] }) : setAt([...at, 'aggregate'], 'count');
    edit(...drop(isOn ? own : derived), start, ...restore(isOn ? derived : own));
  };
  return (
    <>
      <Naming part={part} list="measures" taken={taken} />
      <div className="wide">
        <Checkbox label="It is worked out from other measures" checked={isDerived} onChange={derive} />
      </div>
      {isDerived ? (
        <>
          <ChoiceControl at={[...at, 'derived', 'op']} label="Works out" options={operations} />
          <SeveralControl
            at={[...at, 'derived', 'of']}
            label={`Of these, in the order that you tick them: ${inBrief(valueAt(measure, ['derived', 'of']))}`}
            options={others}
          />
        </>
      ) : (
        <>
          <ChoiceControl at={[...at, 'aggregate']} label="Works out" options={aggregates} />
          <FieldControl
            at={[...at, 'field']}
            label="Of the field"
            object={object}
            isDeep
            none="The records themselves"
          />
          <OptionFilterControl at={[...at, 'filter']} label="Only where" object={object} />
        </>
      )}
      <TextControl at={[...at, 'format']} label="Format" hint="Such as 0,0.00 or 0.0%." />
      <TextControl at={[...at, 'currency']} label="Currency" hint="Such as EUR." />
    </>
  );
}
