import type { ReactNode } from 'react';
import type { Json } from '../api/replies';
import { setAt, type TextEdit } from '../code/text-edits';
import { RANGES } from '../figures/dashboard-filters';
import { isJson, labelOf, objectIn, objectsIn, textIn, words } from '../format';
import { type Option, optionsOfList, useBody } from '../state/names';
import { ChoiceControl, freeName, ItemControl, NumberControl, SeveralControl, TextControl } from './controls';
import { useAllowed, useForm, useSetAside } from './document';
import { FieldControl, OptionFilterControl } from './field-controls';
import { type Part, PartList } from './part-list';

const LAYOUT = { x: 'Columns from the left', y: 'Rows from the top', w: 'Width in columns', h: 'Height in rows' };

const OF_DATASET = ['values', 'dimensions'];

export function DashboardForm(): ReactNode {
  const widgets = objectsIn(useForm().body.widgets);
  const ids = widgets.map(({ id }) => String(id));
  const bottom = Math.max(
    0,
    ...widgets.map(({ layout }) => Number(objectIn(layout).y) + Number(objectIn(layout).h) || 0),
  );
  const added = (title: string): Json => ({
    id: freeName(title, ids, 'widget'),
    title,
    type: 'bar',
    dataset: widgets.at(-1)?.dataset ?? '',
    values: [],
    layout: { x: 0, y: bottom, w: 6, h: 4 },
  });
  return (
    <>
      <TextControl at={['label']} label="Label" />
      <PeriodControls />
      <PartList
        at={['widgets']}
        title="Widgets"
        noun="widget"
        titleOf={({ value }) => labelOf(value.title) ?? String(value.id)}
        detailOf={({ value }) => [value.type, value.dataset].filter(Boolean).map(String).join(' · ')}
        add={(title) => [setAt(['widgets', -1], added(title))]}
      >
        {(part) => <WidgetForm part={part} />}
      </PartList>
    </>
  );
}

function PeriodControls(): ReactNode {
  const { body } = useForm();
  const dataset = useBody('dataset', textIn(objectsIn(body.widgets)[0]?.dataset));
  const ranges = RANGES.map((range): Option => [range, words(range)]);
  return (
    <>
      <ChoiceControl at={['dateRange', 'defaultRange']} label="Period at first" options={ranges} none="All time" />
      {body.dateRange !== undefined && (
        <FieldControl
          at={['dateRange', 'field']}
          label="The period goes by"
          object={textIn(dataset?.object)}
          none="When a record was created"
        />
      )}
    </>
  );
}

function WidgetForm({ part: { at, value: widget } }: { part: Part }): ReactNode {
  const dataset = useBody('dataset', textIn(widget.dataset));
  const types = useAllowed('widgets', 'type');
  const shown = [...optionsOfList(dataset?.measures), ...optionsOfList(dataset?.dimensions)].filter(([name]) =>
    [widget.values, widget.dimensions].flat().includes(name),
  );
  // They were names in the other dataset.
  const { drop, restore } = useSetAside(at);
  const changeDataset = (chosen: string): TextEdit[] => [
    ...drop(OF_DATASET, textIn(widget.dataset)),
    setAt([...at, 'values'], []),
    ...restore(OF_DATASET, chosen),
  ];
  return (
    <>
      <TextControl at={[...at, 'title']} label="Title" />
      <ChoiceControl at={[...at, 'type']} label="Drawn as" options={types} />
      <ItemControl at={[...at, 'dataset']} label="Dataset" type="dataset" also={changeDataset} />
      <OptionFilterControl at={[...at, 'filter']} label="Only where" object={textIn(dataset?.object)} />
      <SeveralControl at={[...at, 'values']} label="Shows" options={optionsOfList(dataset?.measures)} />
      <SeveralControl at={[...at, 'dimensions']} label="Grouped by" options={optionsOfList(dataset?.dimensions)} />
      <ChoiceControl at={[...at, 'options', 'sortBy']} label="Ordered by" options={shown} none="Its groups" />
      <ChoiceControl
        at={[...at, 'options', 'sortOrder']}
        label="Order"
        options={[['desc', 'Largest first']]}
        none="Smallest first"
      />
      <NumberControl at={[...at, 'options', 'limit']} label="Most rows" />
      {isJson(widget.layout) &&
        Object.entries(LAYOUT).map(([key, label]) => (
          <NumberControl key={key} at={[...at, 'layout', key]} label={label} />
        ))}
    </>
  );
}
