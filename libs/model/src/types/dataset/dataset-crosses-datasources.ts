import { quote } from '@metaledger/json';
import { followPath } from '../../fields/field-paths';
import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import { refer } from '../../references/names';
import type { Reader } from '../../references/reader';
import { lookupsCrossed, type Resolve } from '../../references/reference';

/** Reads a field path of a dataset, which must not leave the datasource: one query cannot join across two. */
export const crossesDatasources =
  (endsInJoin: boolean): Reader =>
  (place) => {
    const { value, setting } = place;
    // An `include` joins the object that its last field leads to.
    const path = typeof value === 'string' && endsInJoin ? `${value}.id` : value;
    if (typeof path !== 'string' || !path.includes('.') || setting.object === undefined) return;
    const check = (object: ObjectBody, resolve: Resolve): FlawDetail | undefined => {
      const home = datasourceOf(object);
      const away = followPath(resolve, object, path.split('.')).find(
        (hop) => datasourceOf(hop.object) !== home,
      )?.object;
      if (!away) return undefined;
      const message = `Object ${quote(away.name)} is on the datasource ${quote(datasourceOf(away))}, and ${quote(object.name)} on ${quote(home)}.`;
      return { target: away.name, message, hint: 'One query cannot join them. Move one, or use two datasets.' };
    };
    const target = { type: 'object', name: setting.object };
    refer(place, {
      rule: 'dataset-crosses-datasources',
      target,
      check,
      listens: lookupsCrossed(path),
    });
  };
