import { compareText, fieldOf, isComputed, isConcealed, isObject, own } from '@metaledger/catalog';
import type { Field, ObjectBody } from '@metaledger/catalog';
import { labelOf } from '@metaledger/common/requests';
import { defaultOf, STAMPS, withSystemFields } from '../tables/given-values';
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
  type: string;
  /** An external table need not have a system field. */
  mayBeAbsent: boolean;
  isNeededOnCreate: boolean;
  writtenOn: ('create' | 'update')[];
}

/** TypeScript for the records of some objects. It does not depend on the order of objects, fields or options. */
export function recordTypes(objects: readonly ObjectBody[]): string {
  const sorted = objects
    .filter(({ fields }) => isObject(fields) && Object.values(fields).every(isObject))
    .sort((left, right) => compareText(left.name, right.name));
  const byName = new Map(sorted.map((object) => [object.name, object]));
  const find: FieldFinder = (name, field) => {
    const object = byName.get(name);
    return object && fieldOf(object, field);
  };
  const index = sorted.map(({ name }) => {
    const title = typeName(name);
    return `  ${propertyName(name)}: { read: ${title}Record; create: ${title}Create; update: ${title}Update };`;
  });
  const parts = [
    HEAD,
    ...sorted.flatMap((object) => interfacesOf(object, membersOf(object, find))),
    [
      "/** The three types of each object's records, by the object's name. */",
      'export interface Records {',
      ...index,
      '}',
    ].join('\n'),
  ];
  return `${parts.join('\n\n')}\n`;
}

function interfacesOf(object: ObjectBody, members: readonly Member[]): string[] {
  const declare = (suffix: string, listed: readonly Member[], isOptional: (member: Member) => boolean): string =>
    [
      ...comment(labelOf(object.label) ?? ''),
      `export interface ${typeName(object.name)}${suffix} {`,
      ...listed.flatMap((member) => [
        ...comment(member.about, '  '),
        `  ${propertyName(member.name)}${isOptional(member) ? '?' : ''}: ${member.type};`,
      ]),
      '}',
    ].join('\n');
  const writtenOn = (write: 'create' | 'update'): Member[] => members.filter((one) => one.writtenOn.includes(write));
  return [
    declare('Record', members, ({ mayBeAbsent }) => mayBeAbsent),
    declare('Create', writtenOn('create'), ({ isNeededOnCreate }) => !isNeededOnCreate),
    declare('Update', writtenOn('update'), () => true),
  ];
}

function membersOf(object: ObjectBody, find: FieldFinder): Member[] {
  const isExternal = object.external !== undefined;
  const fields = { ...withSystemFields(object), ...(isExternal && object.fields) };
  const memberOf = ([name, field]: [string, Field]): Member => {
    const isStamp = !isExternal && (Object.hasOwn(STAMPS, name) || field.type === 'autonumber');
    const isRequired = field.required === true && !isComputed(field);
    const isAlwaysSet = name === 'id' || isStamp || (isRequired && field.deleteBehavior !== 'set_null');
    const types = name === 'id' && isExternal ? ['number', 'string'] : valueTypes(field, isExternal, find);
    const masked = isConcealed(field) ? 'A read gives a mask in its place.' : undefined;
    return {
      name,
      about: [labelOf(field.label), labelOf(field.description), masked].filter(Boolean).join(' · '),
      type: [...types, ...(isAlwaysSet ? [] : ['null'])].join(' | '),
      mayBeAbsent: isExternal && name !== 'id' && !own(object.fields, name),
      isNeededOnCreate: isRequired && (defaultOf(field, ANY_AUTHOR) ?? null) === null,
      writtenOn: name === 'id' ? ['create'] : isStamp || isComputed(field) ? [] : ['create', 'update'],
    };
  };
  return Object.entries(fields)
    .sort(([left], [right]) => compareText(left, right))
    .map(memberOf);
}

/** It only has to show whether a field has a default. */
const ANY_AUTHOR = { name: 'author', now: new Date(0).toISOString() };
