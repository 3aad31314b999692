import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { counted, keyOf } from '../format';
import { hrefTo, hrefToItem, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { PackageFilter, SelectFilter, TypeFilter } from '../ui/filters';
import { Findings } from '../ui/findings';
import { Card, Page } from '../ui/layout';
import { Badge, ItemLink } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';

export function DiagnosticsPage(): ReactNode {
  const { view } = useScope();
  const { severity, type, package: packageId } = useRoute().params;
  const query = { severity, type, package: packageId, ...view };
  const result = useReply(api.get('/meta/diagnostics', { query }), { smooth: true });
  const findings = result.data?.entries.flatMap((entry) => entry.findings) ?? [];
  const errors = findings.filter((finding) => finding.severity === 'error').length;
  return (
    <Page
      title="Diagnostics"
      lead="Findings in the catalog. They block no change, so each can be repaired."
      badges={
        <>
          {errors > 0 && <Badge tone="error">{counted(errors, 'error')}</Badge>}
          {findings.length > errors && <Badge tone="warning">{counted(findings.length - errors, 'warning')}</Badge>}
        </>
      }
    >
      <div className="filters" role="search">
        <SelectFilter
          param="severity"
          label="Severity"
          options={[
            ['error', 'Errors'],
            ['warning', 'Warnings'],
          ]}
        />
        <TypeFilter />
        <PackageFilter />
      </div>
      <Loaded result={result}>
        {({ entries }) =>
          entries.length === 0 ? (
            <Card>
              {(severity ?? type ?? packageId) ? (
                <Empty title="No finding matches">
                  <a href={hrefTo(['diagnostics'])}>Clear the filters</a>
                </Empty>
              ) : (
                <Empty icon="ok" title="No standing findings">
                  Every reference resolves.
                </Empty>
              )}
            </Card>
          ) : (
            <Paged rows={entries} size={25} inUrl>
              {(rows) =>
                rows.map((entry) => (
                  <Card key={keyOf(entry)} title={<ItemLink item={entry} href={hrefToItem(entry, 'source')} />}>
                    <Findings findings={entry.findings} about={entry} />
                  </Card>
                ))
              }
            </Paged>
          )
        }
      </Loaded>
    </Page>
  );
}
