import { compareText, isObject, nameAt, own } from '@metaledger/json';
import {
  type Field,
  fieldOf,
  isComputed,
  isConcealed,
  isOwnedByCreator,
  labelOf,
  lookupTarget,
  type ObjectBody,
  sourceOf,
  STAMPS,
  tenancyOf,
} from '@metaledger/model';
import { defaultOf, withSystemFields } from '../columns/given-values';
import { comment, propertyName, typeName } from './source-text';
import { type FieldFinder, valueTypes } from './value-types';

const HEAD = `// Written by \`metaledger types\`. Run that again rather than edit this file.

export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}`;

/** A field, and what reads and writes do with it. */
interface Member {
  name: string;
  about: string;
  read: string;
  written: string;
  /** An external table need not have a system field. */
  mayBeAbsent: boolean;
  isNeededOnCreate: boolean;
  writtenOn: ('create' | 'update')[];
}

type GivesWay = (object: ObjectBody, name: string, field: Field) => boolean;

/** TypeScript for the records of some objects. It does not depend on the order of objects, fields or options. */
export function recordTypes(objects: readonly ObjectBody[], ofOrganization: ReadonlySet<string>): string {
  const sorted = objects
    .filter(({ fields }) => isObject(fields) && Object.values(fields).every(isObject))
    .sort((left, right) => compareText(left.name, right.name));
  const byName = new Map(sorted.map((object) => [object.name, object]));
  const find: FieldFinder = (name, field) => {
    const object = byName.get(name);
    return object && fieldOf(object, field);
  };
  // An organization's lookup gives way when the environment deletes a shared record.
  const givesWay: GivesWay = (object, name, field) =>
    (ofOrganization.has(object.name) || sourceOf(object, name)?.organizationId !== undefined) &&
    tenancyOf(byName.get(lookupTarget(field) ?? '') ?? {}) === 'shared' &&
    field.deleteBehavior !== 'cascade';
  const index = sorted.map(({ name }) => {
    const title = typeName(name);
    return `  ${propertyName(name)}: { read: ${title}Record; create: ${title}Create; update: ${title}Update };`;
  });
  const parts = [
    HEAD,
    ...sorted.flatMap((object) => declarationsOf(object, membersOf(object, find, givesWay))),
    [
      "/** The three types of each object's records, by the object's name. */",
      'export interface Records {',
      ...index,
      '}',
    ].join('\n'),
  ];
  return `${parts.join('\n\n')}\n`;
}

function declarationsOf(object: ObjectBody, members: readonly Member[]): string[] {
  const declare = (suffix: string, listed: readonly Member[], isOptional: (member: Member) => boolean): string =>
    [
      ...comment(labelOf(object.label) ?? ''),
      // An interface could not be passed where any JSON object is taken.
      `export type ${typeName(object.name)}${suffix} = {`,
      ...listed.flatMap((member) => [
        ...comment(member.about, '  '),
        `  ${propertyName(member.name)}${isOptional(member) ? '?' : ''}: ${suffix === 'Record' ? member.read : member.written};`,
      ]),
      '};',
    ].join('\n');
  const writtenOn = (write: 'create' | 'update'): Member[] => members.filter((one) => one.writtenOn.includes(write));
  return [
    declare('Record', members, ({ mayBeAbsent }) => mayBeAbsent),
    declare('Create', writtenOn('create'), ({ isNeededOnCreate }) => !isNeededOnCreate),
    declare('Update', writtenOn('update'), () => true),
  ];
}

function membersOf(object: ObjectBody, find: FieldFinder, givesWay: GivesWay): Member[] {
  const isExternal = object.external !== undefined;
  const fields = { ...withSystemFields(object), ...(isExternal && object.fields) };
  const memberOf = ([name, field]: [string, Field]): Member => {
    const isStamp = !isExternal && (Object.hasOwn(STAMPS, name) || field.type === 'autonumber');
    const isGenerated = isExternal && field.system === true && field.readonly === true;
    const isRequired = field.required === true && !isComputed(field);
    const isAlwaysGiven = name === 'id' || isStamp || isRequired;
    const mayBeEmptied = field.deleteBehavior === 'set_null' || givesWay(object, name, field);
    const types = name === 'id' && isExternal ? ['number', 'string'] : valueTypes(field, isExternal, find);
    const isFilled = isExternal ? nameAt(field.defaultValue, 'dialect') === 'sql' : isOwnedByCreator(name, field);
    const masked = isConcealed(field) ? 'A read gives a mask in its place.' : undefined;
    return {
      name,
      about: [labelOf(field.label), labelOf(field.description), masked].filter(Boolean).join(' · '),
      read: [...types, ...(isAlwaysGiven && !mayBeEmptied ? [] : ['null'])].join(' | '),
      written: [...types, ...(isAlwaysGiven ? [] : ['null'])].join(' | '),
      mayBeAbsent: isExternal && name !== 'id' && !own(object.fields, name),
      isNeededOnCreate: isRequired && !isFilled && (defaultOf(field, ANY_AUTHOR) ?? null) === null,
      writtenOn:
        name === 'id'
          ? ['create']
          : isStamp || isGenerated || isComputed(field)
            ? []
            : field.readonly === true
              ? ['create']
              : ['create', 'update'],
    };
  };
  return Object.entries(fields)
    .sort(([left], [right]) => compareText(left, right))
    .map(memberOf);
}

/** It only has to show whether a field has a default. */
const ANY_AUTHOR = { name: 'author', now: new Date(0).toISOString() };
