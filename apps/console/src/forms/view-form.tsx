import type { ReactNode } from 'react';
import { type At, setAt } from '../code/text-edits';
import { isJson, labelOf, objectIn, textIn } from '../format';
import { optionsOfMap } from '../state/names';
import { freeName, ItemControl, TextControl } from './controls';
import { useForm, usePlace } from './document';
import { FieldControl, PathSelect, useFields } from './field-controls';
import { type Part, PartList, partsAt } from './part-list';

/** A list view, or each of the list views in a container. */
export function ViewForm(): ReactNode {
  const { body } = useForm();
  const object = textIn(body.object) ?? textIn(body.name);
  if (body.viewKind === 'form' || body.sections !== undefined)
    return <p className="wide muted">A form view is changed in the JSON.</p>;
  const isContainer = body.viewKind === undefined && body.config === undefined && body.columns === undefined;
  const keys = Object.keys(objectIn(body.listViews));
  return (
    <>
      <TextControl at={['label']} label="Label" />
      <ItemControl at={['object']} label="Lists the records of" type="object" />
      {!isContainer && (
        <Columns at={body.columns === undefined ? ['config', 'columns'] : ['columns']} object={object} />
      )}
      {isContainer && isJson(body.list) && <Columns at={['list', 'columns']} object={object} />}
      {isContainer && (
        <PartList
          at={['listViews']}
          title="List views"
          noun="list view"
          titleOf={({ key, value }) => labelOf(value.label) ?? key}
          detailOf={({ key }) => key}
          add={(label) => [setAt(['listViews', freeName(label, keys, 'list')], { label, columns: [] })]}
        >
          {({ at, value }) => (
            <>
              <TextControl at={[...at, 'label']} label="Label of the list" />
              <Columns at={[...at, 'columns']} object={textIn(objectIn(value.data).object) ?? object} />
            </>
          )}
        </PartList>
      )}
    </>
  );
}

/** Columns are either all names or all objects. */
function Columns({ at, object }: { at: At; object: string | undefined }): ReactNode {
  const { body, edit } = useForm();
  const areObjects = partsAt(body, at).some(({ raw }) => isJson(raw));
  const pathOf = ({ raw, value }: Part): string => textIn(raw) ?? textIn(value.field) ?? '';
  return (
    <PartList
      at={at}
      title="Columns"
      noun="column"
      titleOf={(part) => labelOf(part.value.label) ?? pathOf(part)}
      choices={optionsOfMap(useFields(object))}
      add={(field) => [setAt([...at, -1], areObjects ? { field } : field)]}
    >
      {(part) =>
        areObjects ? (
          <>
            <FieldControl at={[...part.at, 'field']} label="Field" object={object} isDeep />
            <TextControl at={[...part.at, 'label']} label="Heading" />
          </>
        ) : (
          <NameColumn at={part.at} object={object} onChange={(path) => edit(setAt(part.at, path))} />
        )
      }
    </PartList>
  );
}

/** An empty choice must not take the entry out of its list. */
function NameColumn({
  at,
  object,
  onChange,
}: {
  at: At;
  object: string | undefined;
  onChange: (path: string) => void;
}): ReactNode {
  return (
    <PathSelect label="Field" isDeep object={object} path={textIn(usePlace(at).value) ?? ''} onChange={onChange} />
  );
}
