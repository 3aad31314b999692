import { z } from 'zod';
import { assertFreeFunctionName, type HostFunctions, NO_FUNCTIONS } from '@metaledger/expressions';
import { didYouMean, type JsonObject, own, quote } from '@metaledger/json';
import { Refusal } from '../findings/refusal';
import { DEFAULT_QUOTAS, type Quotas } from '../limits';
import { fieldName, item } from '../references/names';
import type { MetadataType } from '../schema/metadata-type';
import { open } from '../schema/shapes';
import { datasourceType } from '../types/datasource/datasource';
import { objectType } from '../types/object/object';
import { OPEN_TYPES } from '../types/open-types';
import { viewType } from '../types/view/view';
import { actionType } from './action/action';
import { appType } from './app/app';
import { bookType } from './book/book';
import { dashboardType } from './dashboard/dashboard';
import { datasetType } from './dataset/dataset';
import { flowType } from './flow/flow';
import { checkedRules, type HostRule } from './host-rule';
import { extensionType } from './object/object-extension';
import { OPEN_TYPE_TRAITS } from './open-types';
import { pageType } from './page/page';
import { permissionType } from './permission/permission';
import { reportType } from './report/report';

const named = open({ name: z.string() });

/** A type that a host adds: its schema, and the references that a body makes. */
export interface HostType<Body = unknown> {
  name: string;
  label?: string;
  schema: z.ZodType<Body>;
  perOrganization?: boolean;
  /** It is given the body as the schema parses it. */
  references?(body: Body): HostReference[];
}

interface HostReference {
  type: string;
  name: string;
  /** Where the name stands in the body, dotted. A rename writes the new name there. */
  path: string;
  /** A field of the named object, and where that stands. */
  field?: string;
  fieldPath?: string;
  rule?: string;
  severity?: 'error' | 'warning';
}

export const pluralOf = (type: string): string =>
  /[^aeiou]y$/.test(type) ? `${type.slice(0, -1)}ies` : /(s|x|ch|sh)$/.test(type) ? `${type}es` : `${type}s`;

const camelCase = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

const shapedTypes = (datasourceRoot: string): MetadataType[] => [
  ...[objectType, datasourceType(datasourceRoot), datasetType, dashboardType, viewType, pageType, reportType],
  ...[appType, permissionType, bookType, actionType, flowType, extensionType],
];

/** The built-in types whose bodies have a shape. The others need only a name. */
export const SHAPED_TYPES: readonly Pick<MetadataType, 'name' | 'schema'>[] = shapedTypes('/datasources');

export class TypeRegistry {
  readonly hasHostTypes: boolean;
  readonly quotas: Quotas;
  readonly functions: HostFunctions;
  readonly rules: readonly HostRule<never>[];
  private readonly types = new Map<string, MetadataType>();
  private readonly spellings = new Map<string, MetadataType>();

  constructor({
    datasourceRoot = '/datasources',
    hostTypes = [],
    rules = [],
    functions = NO_FUNCTIONS,
    quotas: { objects = DEFAULT_QUOTAS.objects, fields = DEFAULT_QUOTAS.fields } = {},
  }: {
    datasourceRoot?: string;
    hostTypes?: readonly HostType[];
    rules?: readonly HostRule<never>[];
    functions?: HostFunctions;
    quotas?: Partial<Quotas>;
  } = {}) {
    const builtIn: MetadataType[] = [
      ...shapedTypes(datasourceRoot).map((type) => (type.isSchema ? { ...type, functions } : type)),
      ...Object.entries(OPEN_TYPES).map(([name, references]) => ({
        name,
        schema: named,
        references,
        isNotRun: true,
        ...OPEN_TYPE_TRAITS[name],
      })),
    ];
    this.quotas = { objects, fields };
    this.hasHostTypes = hostTypes.length > 0;
    for (const type of [...builtIn, ...hostTypes.map(adopt)]) this.register(type);
    Object.keys(functions).forEach(assertFreeFunctionName);
    this.functions = functions;
    this.rules = checkedRules(rules, (name) => this.types.has(name));
  }

  get all(): MetadataType[] {
    return [...this.types.values()];
  }

  /** Accepts the singular and the plural, in snake or camel case. */
  find(spelling: string): MetadataType | undefined {
    return this.spellings.get(spelling);
  }

  require(spelling: string): MetadataType {
    const type = this.find(spelling);
    if (type) return type;
    throw new Refusal('INVALID_REQUEST', this.describeUnknown(spelling));
  }

  describeUnknown(spelling: string, otherWords: readonly string[] = []): string {
    return `${quote(spelling)} is not a metadata type.${didYouMean(spelling, [...this.spellings.keys(), ...otherWords])}`;
  }

  /** The log may hold items of a type that a host once registered. They are kept, and judged by their name alone. */
  forStored(name: string): MetadataType {
    return this.types.get(name) ?? { name, schema: named };
  }

  /** For a reader of a log, who has not been told the types that its host had. */
  include(name: string): void {
    if (!this.find(name)) this.register(this.forStored(name));
  }

  private register(type: MetadataType): void {
    const spellings = [type.name, pluralOf(type.name)].flatMap((name) => [name, camelCase(name)]);
    if (!/^[a-z][a-z0-9_]*$/.test(type.name))
      throw new Error(`The type name ${quote(type.name)} is not lower snake case.`);
    if (
      spellings.some(
        (spelling) => this.spellings.has(spelling) || ['manifest', 'packages', 'diagnostics'].includes(spelling),
      )
    ) {
      throw new Error(`The type name ${quote(type.name)} is taken.`);
    }
    this.types.set(type.name, type);
    for (const spelling of spellings) this.spellings.set(spelling, type);
  }
}

const adopt = (host: HostType): MetadataType => ({
  name: host.name,
  label: host.label,
  schema: host.schema,
  perOrganization: host.perOrganization,
  parsed: (body) => parsedBy(host.schema, body),
  references(place) {
    for (const reference of host.references?.(parsedBy(host.schema, place.value as JsonObject)) ?? []) {
      const { type, name, path, field, fieldPath = path, rule = `${type}-reference-unknown`, severity } = reference;
      const setting = { object: name, rule, severity };
      item(type, rule)({ ...place, value: name, path, setting });
      fieldName({ ...place, value: field, path: fieldPath, setting });
    }
  },
});

/** The body as the host's type has it, with its defaults. If it no longer fits, that holds for each key that still does. */
function parsedBy(schema: z.ZodType, body: JsonObject): unknown {
  const { success, data } = schema.safeParse(body);
  if (success) return data;
  // The host may have another copy of zod, so its class does not tell.
  const { shape = {} } = schema as { shape?: Record<string, z.ZodType> };
  const parsed = Object.entries(shape).map(([key, part]) => [
    key,
    part.safeParse(own(body, key)).data ?? own(body, key),
  ]);
  return { ...body, ...Object.fromEntries(parsed) };
}
