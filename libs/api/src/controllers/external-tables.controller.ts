import { Replies } from '@metaledger/service';
import { ApiController, Routes } from '../http/api-controller';
import { MessageBody, ReadQuery, WriteQuery } from '../http/common-dtos';
import { Flag, Text, Texts } from '../http/dto';
import { GATE_ERRORS } from '../http/errors';
import { type Call, Route } from '../http/route';

class TablesQuery extends ReadQuery {
  @Text('Only the tables of this schema') schema?: string;
}

class ImportQuery extends WriteQuery {
  @Text('The package to save the object into') package?: string;
}

class TableBody extends MessageBody {
  @Text("The object's name; by default the table's in snake case") name?: string;
  @Text("The table's schema") remoteSchema?: string;
  @Flag("Sets the object's half of the opt-in to writes") writable?: boolean;
  @Texts('Only these columns become fields') includeColumns?: string[];
  @Texts('These columns become no fields') excludeColumns?: string[];
}

type TableCall = Call<'datasource' | 'table', ImportQuery, TableBody>;

const EXTERNAL = 'datasources/:datasource/external';
const ERRORS = ['RESOURCE_NOT_FOUND', 'DATASOURCE_UNAVAILABLE'] as const;
const POST = { method: 'POST', needs: 'change-datasources', wrapped: true, errors: ERRORS } as const;

@ApiController()
export class ExternalTablesController extends Routes {
  @Route({
    method: 'GET',
    path: `${EXTERNAL}/tables`,
    id: 'listTables',
    summary: 'The tables of an external datasource',
    needs: 'read-datasources',
    query: TablesQuery,
    reply: Replies.Tables,
    wrapped: true,
    errors: ERRORS,
  })
  list({ caller, params, query }: Call<'datasource', TablesQuery>): Promise<Replies.Tables> {
    return this.service.externalTables.list(caller, params.datasource, query.schema);
  }

  @Route({
    ...POST,
    path: `${EXTERNAL}/tables/:table/draft`,
    id: 'draftFromTable',
    summary: 'An object definition for a table; nothing is saved',
    body: TableBody,
    reply: Replies.TableDraft,
  })
  draft({ caller, params, body }: TableCall): Promise<Replies.TableDraft> {
    return this.service.externalTables.draft(caller, { ...body, ...params });
  }

  @Route({
    ...POST,
    path: `${EXTERNAL}/tables/:table/import`,
    id: 'importTable',
    summary: 'Saves a new object for a table',
    command: 'importTable',
    creates: true,
    query: ImportQuery,
    body: TableBody,
    reply: Replies.TableImported,
    status: 201,
    errors: [...ERRORS, ...GATE_ERRORS],
  })
  import({ caller, options, params, query, body }: TableCall): Promise<Replies.TableImported> {
    return this.service.externalTables.import(caller, { ...body, ...options, ...params, packageId: query.package });
  }

  @Route({
    ...POST,
    path: `${EXTERNAL}/refresh-catalog`,
    id: 'snapshotTables',
    summary: 'Every table with its columns, as they are now',
    reply: Replies.RemoteCatalog,
  })
  snapshot({ caller, params }: Call<'datasource'>): Promise<Replies.RemoteCatalog> {
    return this.service.externalTables.snapshot(caller, params.datasource);
  }

  @Route({
    ...POST,
    path: `${EXTERNAL}/validate`,
    id: 'validateTables',
    summary: 'How each bound object and its table have drifted apart',
    reply: Replies.DriftReport,
  })
  validate({ caller, params }: Call<'datasource'>): Promise<Replies.DriftReport> {
    return this.service.externalTables.validate(caller, params.datasource);
  }
}
