import { Injectable } from '@nestjs/common';
import { absent, type Caller, Catalog, demand, dependences, Memo, placesOfPart, usesOf } from '@metaledger/catalog';
import { sha256 } from '@metaledger/json';
import { CatalogHistory, CatalogReader, projectionOf } from '@metaledger/ledger';
import { bodyErased, describeItem, itemKey, type ItemRef, Refusal, sharedRef, toJsonSchema } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import {
  type ItemName,
  JsonText,
  type Page,
  pageOf,
  printLarge,
  readableRef,
  readableType,
  type ReadOptions,
  scopeOf,
  visibleTo,
} from '@metaledger/requests';
import type { Item, ItemList, Layers, References, Types } from './metadata.replies';
import { type Readable, ServedMetadataProjection, shown } from './served-metadata.projection';

export interface GetRequest extends ItemName, ReadOptions {
  /** `draft` is the draft or nothing. `preview` is the draft if there is one. */
  state?: 'active' | 'draft' | 'preview';
}

export interface ListRequest extends ReadOptions, Page {
  type: string;
  packageId?: string;
  /** Only the items that are about this object. */
  object?: string;
  preview?: boolean;
}

const isAbout = ({ definition: { body, isErased } }: Readable, object: string): boolean =>
  isErased || body.object === object || body.objectName === object;

const SMALL_REPLY_BYTES = 16 * 1024;
const LARGE_LIST_BYTES = 1024 * 1024;

@Injectable()
export class ItemsService {
  private readonly lists = new Memo<Promise<JsonText<ItemList>>>(4);
  private readonly replies = new Memo<JsonText<Item>>(2000, ({ json }) => json.length / SMALL_REPLY_BYTES);
  private described?: JsonText<Types>;

  constructor(
    private readonly catalog: Catalog,
    private readonly catalogs: CatalogReader,
    private readonly history: CatalogHistory,
    private readonly served: ServedMetadataProjection,
  ) {}

  types(caller: Caller): JsonText<Types> {
    demand(caller, 'read');
    const { all } = this.catalog.types;
    const entries = (): Types['entries'] =>
      all.map(({ name, label, perOrganization = false, isSchema = false, schema }) => ({
        type: name,
        label: label ?? name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase()),
        allowRuntimeCreate: true,
        allowOrgOverride: perOrganization,
        allowOrgCreate: perOrganization || isSchema,
        schema: toJsonSchema(schema),
      }));
    return (this.described ??= new JsonText(
      JSON.stringify({ types: all.map(({ name }) => name), entries: entries() }),
    ));
  }

  async get<Type extends string>(caller: Caller, request: GetRequest & { type: Type }): Promise<Item<Type>> {
    return (await this.getJson(caller, request)).parse() as Item<Type>;
  }

  async getJson(caller: Caller, request: GetRequest): Promise<JsonText<Item>> {
    const ref = this.refFor(caller, request);
    const { state = 'active' } = request;
    const catalog = await this.catalogs.at(caller, request, { item: ref });
    return this.replies.get(catalog, `${state} ${itemKey(ref)}`, () => replyFor(catalog, ref, state));
  }

  /** The served body, bare. */
  async published(caller: Caller, request: ItemName & ReadOptions): Promise<JsonText<Item['item']>> {
    const ref = this.refFor(caller, request);
    const { base, definition } = find(await this.catalogs.at(caller, request, { item: ref }), ref);
    return new JsonText(
      definition.text,
      definition === base ? `"${base.hash}"` : `"${base.hash}+${definition.hash.slice(-12)}"`,
    );
  }

  async list<Type extends string>(caller: Caller, request: ListRequest & { type: Type }): Promise<ItemList<Type>> {
    return (await this.listJson(caller, request)).parse() as ItemList<Type>;
  }

  async listJson(caller: Caller, request: ListRequest): Promise<JsonText<ItemList>> {
    const { packageId, object, preview = false, limit, offset } = request;
    const type = readableType(this.catalog.types, caller, preview ? 'draft' : 'read', request.type);
    const organizationId = scopeOf(caller, request);
    const catalog = await this.catalogs.at(caller, request, { types: [type] });
    return this.lists.get(
      catalog,
      JSON.stringify([type, organizationId, preview, packageId, object, limit, offset]),
      () => {
        const all = projectionOf(ServedMetadataProjection, catalog).list(type, organizationId, preview);
        const matches = all.filter(
          (item) => (packageId ?? item.packageId) === item.packageId && (object === undefined || isAbout(item, object)),
        );
        return printList(type, pageOf(matches, request), matches.length);
      },
    );
  }

  layers(caller: Caller, request: ItemName & ReadOptions): Omit<Layers, 'base'> {
    const { catalog } = this;
    const ref = readableRef(catalog, caller, 'draft', request);
    const effective = this.served.find(ref);
    const shared = catalog.slot(sharedRef(ref))?.active;
    const stored = catalog.slot(ref)?.active ?? shared;
    if (!effective && !stored) throw notFound(catalog, ref);
    const code = effective?.origin === 'code' ? effective.base.body : null;
    const bodies = { code, overlay: stored?.body ?? null, effective: effective?.definition.body ?? null };
    return { type: ref.type, name: ref.name, ...structuredClone({ ...bodies, environment: shared?.body ?? null }) };
  }

  /** The same, with the body that an organization's copy started from. That may have to be read from the log. */
  async layersWithBase(caller: Caller, request: ItemName & ReadOptions): Promise<Layers> {
    const layers = this.layers(caller, request);
    const slot = this.catalog.slot(readableRef(this.catalog, caller, 'draft', request));
    if (slot?.copiedFrom === undefined) return { ...layers, base: null };
    const bases = await this.history.basesOf([slot]);
    return { ...layers, base: bases.get(slot.copiedFrom)?.body ?? layers.environment };
  }

  async references(
    caller: Caller,
    request: ItemName & ReadOptions & { field?: string; transitive?: boolean },
  ): Promise<References> {
    const ref = this.refFor(caller, request);
    const catalog = await this.catalogs.at(caller, request, { withReferences: true });
    if (catalog.served(ref)?.base.isErased) throw bodyErased(ref);
    const visible = visibleTo(caller, ref.organizationId);
    const erased = request.at === undefined ? [] : erasedItemsOf(catalog).filter(visible);
    const { field, transitive = false } = request;
    const places = field === undefined ? [''] : placesOfPart(catalog, ref, field);
    const references = await new Pacer().run(dependences(catalog, { ...ref, field }, transitive));
    return {
      references: references
        .filter(visible)
        .map((link) => (visible(link.through ?? {}) ? link : { ...link, through: undefined })),
      uses: usesOf(catalog, ref).filter(
        (link) => visible(link) && places.some((place) => `${link.path}.`.startsWith(place)),
      ),
      ...(erased.length > 0 && { erased }),
    };
  }

  private refFor(caller: Caller, request: GetRequest): ItemRef {
    return readableRef(this.catalog, caller, (request.state ?? 'active') === 'active' ? 'read' : 'draft', request);
  }
}

async function printList(type: string, page: readonly Readable[], total: number): Promise<JsonText<ItemList>> {
  const parts = function* (): Generator<string> {
    yield `{"type":"${type}","items":[`;
    for (const [at, item] of page.entries()) yield `${at === 0 ? '' : ','}${shown(item)}`;
    yield `],"total":${total}}`;
  };
  if (page.reduce((bytes, { definition }) => bytes + definition.text.length, 0) > LARGE_LIST_BYTES)
    return printLarge('list', parts);
  const digest = sha256(
    JSON.stringify([
      total,
      page.map(({ definition, packageId, origin, draft }) => [
        definition.isErased ? definition.text : definition.hash,
        packageId,
        origin,
        draft,
      ]),
    ]),
  );
  return new JsonText(Buffer.from([...parts()].join('')), `"list-${digest.slice(-32)}"`);
}

function replyFor(catalog: Catalog, ref: ItemRef, state: GetRequest['state']): JsonText<Item> {
  const found = find(catalog, ref, state);
  const { base, definition, origin, packageId, definedIn, container, draftedBy } = found;
  const { organizationId } = found.ref;
  const editable = origin === 'runtime' && container === undefined;
  const deletable = editable || (origin === 'code' && catalog.slot(ref)?.active !== undefined);
  const source = { origin, organizationId, packageId, definedIn, container, draftedBy };
  const about = JSON.stringify({ version: base.hash, ...source, editable, deletable });
  // The tag starts with the stored hash, which is what If-Match compares, and changes with all else that is shown.
  const isPlain =
    editable && definition === base && packageId === undefined && !found.draft && organizationId === undefined;
  const etag = isPlain
    ? `"${base.hash}"`
    : `"${base.hash}+${sha256(`${about}${definition.hash}${found.draft ?? ''}`).slice(-12)}"`;
  const json = `{"type":"${ref.type}","name":${JSON.stringify(ref.name)},"item":${shown(found)},${about.slice(1)}`;
  return new JsonText(Buffer.from(json), etag);
}

function find(catalog: Catalog, ref: ItemRef, state: GetRequest['state'] = 'active'): Readable {
  const method = ({ active: 'find', draft: 'findDraft', preview: 'findPreview' } as const)[state];
  const found = projectionOf(ServedMetadataProjection, catalog)[method](ref);
  const source = found ?? (state === 'draft' ? undefined : containerOf(catalog, ref));
  if (source?.definition.isErased) {
    const isWhole = source.base.isErased;
    throw isWhole
      ? bodyErased(source.ref)
      : new Refusal('ERASED', `An extension that the ${describeItem(source.ref)} had at that time was erased.`);
  }
  if (found) return found;
  throw state === 'draft' ? new Refusal('NO_DRAFT', `The ${describeItem(ref)} has no draft.`) : notFound(catalog, ref);
}

const erasedItemsOf = (catalog: Catalog): ItemRef[] => [
  ...catalog.code.items.flatMap(({ ref, definition }) => (definition.isErased ? [ref] : [])),
  ...catalog.slots().flatMap(({ ref, active }) => (active?.isErased ? [ref] : [])),
];

/** The item that would usually yield a dotted name. */
const containerOf = (catalog: Catalog, ref: ItemRef): Readable | undefined =>
  catalog.types.find(ref.type)?.entries && catalog.served({ ...ref, name: ref.name.replace(/\.[^.]*$/, '') });

function notFound(catalog: Catalog, ref: ItemRef): Refusal {
  const hidden = catalog.served(ref) ? ' Its package is disabled.' : '';
  return absent(catalog, ref, `No ${describeItem({ type: ref.type, name: ref.name })} is served.${hidden}`);
}
