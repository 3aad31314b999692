import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Package } from '../api/replies';
import { labelOf } from '../format';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { CommandButton } from '../ui/command';
import { Icon } from '../ui/icon';
import { Card, Page, Table } from '../ui/layout';
import { Badge, Time } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { NewPackage } from './new-package';

export function PackagesPage(): ReactNode {
  const { view, mayNow, isInOrganizationChange } = useScope();
  const [isCreating, setCreating] = useState(false);
  const result = useReply(api.get('/packages', { query: view }));
  const mayChange = mayNow('change-packages') && !isInOrganizationChange;
  return (
    <Page
      title="Packages"
      lead="A package groups items, so that they are published and switched together. It belongs to the environment."
      actions={
        mayChange && (
          <button type="button" className="primary" onClick={() => setCreating(true)}>
            <Icon name="plus" /> New package
          </button>
        )
      }
    >
      {isCreating && <NewPackage onClose={() => setCreating(false)} />}
      <Card>
        <Loaded result={result}>
          {({ packages }) =>
            packages.length === 0 ? (
              <Empty icon="package" title="No packages" />
            ) : (
              <Paged rows={packages} size={50} inUrl>
                {(rows) => (
                  <Table label="Packages" columns={['Package', 'Version', 'Status', 'Last change', 'Actions']}>
                    {rows.map((row) => (
                      <PackageRow key={row.manifest.id} row={row} mayChange={mayChange} />
                    ))}
                  </Table>
                )}
              </Paged>
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}

function PackageRow({ row, mayChange }: { row: Package; mayChange: boolean }): ReactNode {
  const { may, mayNow } = useScope();
  const { manifest, enabled, writable, updatedAt } = row;
  const { id } = manifest;
  return (
    <tr>
      <td>
        <a href={hrefTo(['catalog'], { package: id })}>{manifest.name}</a>
        <p className="mono muted">{id}</p>
        <p className="muted detail">{labelOf(manifest.description)}</p>
      </td>
      <td className="mono nowrap">{manifest.version}</td>
      <td>
        <span className="badges">
          {!writable && <Badge>code</Badge>}
          {enabled ? <Badge tone="ok">enabled</Badge> : <Badge tone="warning">disabled</Badge>}
        </span>
      </td>
      <td className="muted">{updatedAt && <Time iso={updatedAt} />}</td>
      <td>
        <div className="row">
          {writable && mayNow('draft') && (
            <a className="button small" href={hrefTo(['review', id])}>
              Drafts
            </a>
          )}
          {may('audit') && (
            <a className="button small" href={hrefTo(['timeline'], { package: id })}>
              Commits
            </a>
          )}
          {writable && mayChange && <PackageSwitch id={id} enabled={enabled} />}
        </div>
      </td>
    </tr>
  );
}

function PackageSwitch({ id, enabled }: { id: string; enabled: boolean }): ReactNode {
  const verb = enabled ? 'Disable' : 'Enable';
  const route = enabled ? '/packages/{packageId}/disable' : '/packages/{packageId}/enable';
  return (
    <CommandButton
      label={verb}
      className="small"
      title={`${verb} ${id}`}
      explanation={
        enabled
          ? "Its items are no longer served, organizations' items included. What depends on them keeps working."
          : "Its items are served again, organizations' items included."
      }
      verb={verb}
      done={`${verb}d ${id}.`}
      destructive={enabled}
      editsChange
      call={api.patch(route, { path: { packageId: id }, organization: undefined })}
    />
  );
}
