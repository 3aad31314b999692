import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Summary } from '../api/replies';
import { counted, keyOf, numeral, words } from '../format';
import { hrefTo, hrefToItem, hrefWith, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { PackageFilter, SelectFilter, TextFilter } from '../ui/filters';
import { Icon } from '../ui/icon';
import type { Option } from '../state/names';
import { Card, Page, Table } from '../ui/layout';
import { Badge } from '../ui/marks';
import { Pager, usePageInUrl } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { ItemBadges } from './item-badges';

const PAGE_SIZE = 50;

export function CatalogPage(): ReactNode {
  const { view, me, organization, may, mayNow } = useScope();
  const { q, type, package: packageId, flag } = useRoute().params;
  const [page, onPage] = usePageInUrl();
  const query = { q, type, package: packageId, flag, ...view, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  const search = useReply(api.get('/meta/_search', { query }), { smooth: true });
  const asksDeleted = q !== undefined && flag === undefined && may('history');
  const deleted =
    useReply(asksDeleted && api.get('/meta/_search', { query: { q, type, flag: 'deleted', ...view, limit: 1 } })).data
      ?.total ?? 0;
  const flags = ['code', ...(may('draft') ? ['draft'] : []), 'shadowed', ...(may('history') ? ['deleted'] : [])].map(
    (id): Option => [id, words(id)],
  );
  return (
    <Page
      title="Catalog"
      lead={search.data ? counted(search.data.total, 'item') : 'Every definition, from code and stored'}
      actions={
        mayNow('draft') && (
          <a className="button primary" href={hrefTo(['catalog', 'new'], { type })}>
            <Icon name="plus" /> New item
          </a>
        )
      }
    >
      <div className="filters" role="search">
        <TextFilter param="q" label="Search" placeholder="Name or label" />
        <PackageFilter />
        <SelectFilter param="flag" label="Status" options={[...flags, ['faulty', 'With findings']]} />
      </div>
      {organization !== undefined && me.organizationId === undefined && mayNow('draft') && (
        <p className="muted">
          This is what {organization} is served, with its own drafts.{' '}
          <a href={hrefTo(['catalog'], { org: '', flag: 'draft' })}>The environment's drafts</a> are listed apart.
        </p>
      )}
      {deleted > 0 && (
        <p className="muted">
          The search also finds{' '}
          <a href={hrefWith({ flag: 'deleted', page: undefined })}>{counted(deleted, 'deleted item')}</a>.
        </p>
      )}
      <div className="with-index">
        <TypeIndex counts={search.data?.types ?? {}} current={type} />
        <Card>
          <Loaded result={search}>
            {({ items, total }) => (
              <div aria-busy={search.pending}>
                {items.length > 0 ? (
                  <ItemTable items={items} tab={flag === 'deleted' ? 'history' : undefined} />
                ) : (q ?? type ?? packageId ?? flag) ? (
                  <Empty title="No item matches">
                    <a href={hrefTo(['catalog'])}>Clear the filters</a>
                  </Empty>
                ) : (
                  <Empty icon="catalog" title="Nothing here">
                    Items come from definition files, <code>metaledger apply</code> or the editor.
                  </Empty>
                )}
                <Pager page={page} size={PAGE_SIZE} total={total} onPage={onPage} />
              </div>
            )}
          </Loaded>
        </Card>
      </div>
    </Page>
  );
}

function TypeIndex({ counts, current }: { counts: Record<string, number>; current?: string }): ReactNode {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const types = Object.entries(current === undefined || current in counts ? counts : { ...counts, [current]: 0 });
  return (
    <nav className="index" aria-label="Types">
      {[[undefined, total] as const, ...types].map(([type, count]) => (
        <a key={type ?? ''} href={hrefWith({ type, page: undefined })} aria-current={type === current || undefined}>
          <span className="grow">{type ? words(type) : 'All types'}</span>{' '}
          <span className="count">{numeral(count)}</span>
        </a>
      ))}
    </nav>
  );
}

function ItemTable({ items, tab }: { items: Summary[]; tab?: string }): ReactNode {
  return (
    <Table label="Items" columns={['Item', 'Type', 'Status', 'Package']}>
      {items.map((item) => (
        <tr key={keyOf(item)}>
          <td>
            <a className="mono" href={hrefToItem(item, tab)}>
              {item.name}
            </a>{' '}
            {item.organizationId && <Badge>{item.organizationId}</Badge>}
            {item.label && <p className="muted detail">{item.label}</p>}
          </td>
          <td className="nowrap">{words(item.type)}</td>
          <td>
            <ItemBadges {...item} />
          </td>
          <td className="muted">{item.packageId}</td>
        </tr>
      ))}
    </Table>
  );
}
