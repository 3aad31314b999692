import { absent, Catalog } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { didYouMean, type JsonObject, nameAt, quote, sha256 } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import {
  type BodyOf,
  type ChosenFilter,
  type DatasetBody,
  type DatasetSelection,
  fieldOf,
  isError,
  itemRef,
  pathIn,
  type Plot,
  readItem,
  Refusal,
  refusalFor,
  selectionSchema,
  type Widget,
  widgetSelection,
} from '@metaledger/model';
import { type FigureReader, parseRequest } from '@metaledger/records';
import type * as Replies from './analytics.replies';

type Failure = NonNullable<Replies.WidgetFigures['error']>;

const NOTHING = { rows: [], fields: [], drillRawRows: [] };

/** Answers one request's selections, with the definitions of one catalog, at one moment. */
export class FigureSource {
  private readonly digests = new Map<string, string>();

  constructor(
    private readonly catalog: Catalog,
    private readonly organizationId: string | undefined,
    private readonly readerIn: (timezone: string | undefined) => FigureReader,
  ) {}

  find<Type extends string>(type: Type, name: string): BodyOf<Type> | undefined {
    const definition = projectionOf(ServedMetadataProjection, this.catalog).find(
      itemRef(type, name, this.organizationId),
    )?.definition;
    if (definition && !definition.wellFormed)
      throw new Refusal(
        'INVALID_METADATA',
        `The ${type} ${quote(name)} does not fit its schema. See /meta/diagnostics.`,
      );
    return definition?.body as BodyOf<Type> | undefined;
  }

  /** A served item, or a definition that the request has brought along. */
  require<Type extends string>(type: Type, name: string | undefined, inline?: JsonObject): BodyOf<Type> {
    if ((name === undefined) === (inline === undefined))
      throw new Refusal('INVALID_REQUEST', `Give either "${type}Name" or "${type}".`);
    if (inline) return this.checked(type, inline) as BodyOf<Type>;
    const body = this.find(type, name ?? '');
    if (body) return body;
    const meant = didYouMean(name ?? '', this.catalog.names(type, this.organizationId));
    throw absent(
      this.catalog,
      itemRef(type, name ?? '', this.organizationId),
      `No ${type} ${quote(name ?? '')} is served.${meant}`,
    );
  }

  run(dataset: DatasetBody, selection: DatasetSelection): Promise<Replies.Figures> {
    return this.readerIn(selection.timezone).read(dataset, selection);
  }

  selectionOf(
    widget: Widget,
    filters: readonly ChosenFilter[],
  ): ReturnType<typeof widgetSelection> & { dataset: DatasetBody } {
    const dataset = this.require('dataset', widget.dataset);
    const object = this.find('object', dataset.object);
    const has = (name: string): boolean =>
      !object || fieldOf(object, pathIn(dataset, name).split('.')[0] ?? '') !== undefined;
    return { dataset, ...widgetSelection(widget, filters, has) };
  }

  async widget(widget: Widget, filters: readonly ChosenFilter[], timezone?: string): Promise<Replies.WidgetFigures> {
    const figures = await orFailure(async () => {
      const { dataset, selection, ignored } = this.selectionOf(widget, filters);
      return {
        ...(await this.run(dataset, withinLimits({ ...selection, timezone }))),
        ...(ignored.length > 0 && { ignoredFilters: ignored }),
      };
    });
    return { id: widget.id, ...figures };
  }

  plot({ dataset, selection }: Plot, timezone?: string): Promise<Replies.Figures> {
    return this.run(this.require('dataset', dataset), withinLimits({ ...selection, timezone }));
  }

  /** A digest of the objects that an object's lookups and summaries lead to, through any number of others. */
  objectsAround(start: string): string {
    const known = this.digests.get(start);
    if (known !== undefined) return known;
    const [names, hashes] = [new Set([start]), [] as string[]];
    for (const name of names) {
      const definition = this.catalog.served(itemRef('object', name, this.organizationId))?.definition;
      hashes.push(definition?.hash ?? '');
      for (const field of Object.values(definition?.body.fields ?? {}))
        names.add(nameAt(field, 'reference') ?? nameAt(field, 'summaryOperations.object') ?? start);
    }
    const digest = sha256([this.find('object', start) !== undefined, ...hashes].join());
    this.digests.set(start, digest);
    return digest;
  }

  private checked(type: string, body: JsonObject): JsonObject {
    const { name = 'preview' } = body;
    const definition = readItem(this.catalog.types.require(type), String(name), { label: 'Preview', ...body });
    if (definition.wellFormed) return definition.body;
    throw refusalFor(
      'INVALID_METADATA',
      definition.flaws.filter(isError).map((flaw) => ({ ...flaw, item: { type, name: String(name) } })),
    );
  }
}

/** A widget's or a report's selection has the limits of any other. */
function withinLimits(selection: DatasetSelection): DatasetSelection {
  const { stageOrder, isComparisonOptional, ...asked } = selection;
  parseRequest(selectionSchema, asked);
  return selection;
}

/** One part that fails leaves the others their figures. */
export async function orFailure<Figures>(
  work: () => Promise<Figures>,
): Promise<Figures | (Replies.Figures & { error: Failure })> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof DataError)) throw error;
    return { ...NOTHING, error: { code: error.code, message: error.message } };
  }
}

/** With no organization, it is that of the request. */
export type SourceIn = (catalog: Catalog, organizationId?: string) => FigureSource;
