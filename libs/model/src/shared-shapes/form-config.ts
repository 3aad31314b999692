import { z } from 'zod';
import { closed, maybe, open } from '../schema/shapes';
import { fieldEntryShape, viewData } from './list-config';

const sections = z.array(open({ fields: z.array(fieldEntryShape).optional() })).optional();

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
