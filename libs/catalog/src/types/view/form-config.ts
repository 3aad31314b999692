import { z } from 'zod';
import { dotted } from '../../json/json';
import type { Reference } from '../../schema/metadata-type';
import { each, toField } from '../../schema/references';
import { closed, maybe, open } from '../../schema/shapes';
import { dataReferences, fieldEntry, objectShown, viewData } from './list-config';

const sections = z.array(open({ fields: z.array(fieldEntry).optional() })).optional();

export const formKeys = {
  type: maybe.oneOf('simple', 'tabbed', 'wizard', 'split', 'drawer', 'modal'),
  name: maybe.string,
  data: viewData,
  sections,
  groups: sections,
  subforms: z.array(open({ childObject: z.string() })).optional(),
};

export const formConfig = closed(
  formKeys,
  `label sharing submitBehavior buttons defaults title description layout columns aria defaultTab tabPosition allowSkip
   showStepIndicator splitDirection splitSize splitResizable drawerSide drawerWidth modalSize`,
);

export type FormConfig = z.infer<typeof formConfig>;

export function formReferences(form: FormConfig, fallbackObject: string | undefined, path: string): Reference[] {
  const object = objectShown(form.data, fallbackObject);
  const field = (name: string, at: string): Reference[] => toField(object, name, at, 'form-field-unknown', 'warning');
  return [
    ...dataReferences(form.data, fallbackObject, path),
    ...(['sections', 'groups'] as const).flatMap((key) =>
      each(form[key], dotted(path, key), (section, where) =>
        each(section.fields, `${where}.fields`, (entry, at) =>
          typeof entry === 'string' ? field(entry, at) : field(entry.field, `${at}.field`),
        ),
      ),
    ),
  ];
}
