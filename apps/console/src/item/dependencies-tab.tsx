import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Link } from '../api/replies';
import { groupBy, keyOf, numeral, sameName } from '../format';
import { hrefToItem, setFilter, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import type { Option } from '../state/names';
import { Checkbox, Select } from '../ui/inputs';
import { Card, Table } from '../ui/layout';
import { ItemLink, Path } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { DependencyGraph } from './dependency-graph';
import { partsOf } from './rename';
import type { ItemState } from '../state/use-item';

export function DependenciesTab({ state: { ref: item, active } }: { state: ItemState }): ReactNode {
  const { view } = useScope();
  const { field, steps } = useRoute().params;
  const query = { ...view, field, transitive: steps === 'all' };
  const result = useReply(api.get('/meta/{type}/{name}/references', { path: item, query }));
  const parts = partsOf(item.type, active?.item ?? {}).map((part): Option => [
    part.replace(/^\w+ /, ''),
    `The ${part}`,
  ]);
  if (active?.container) {
    return (
      <Card>
        <Empty icon="timeline" title="An entry of a view container">
          Its dependencies are{' '}
          <a href={hrefToItem({ ...item, name: active.container }, 'dependencies')}>those of {active.container}</a>.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <div className="filters">
        {parts.length > 0 && (
          <Select
            label="Dependencies of"
            value={field ?? ''}
            options={[['', 'The whole item'], ...parts]}
            onChange={(chosen) => setFilter({ field: chosen })}
          />
        )}
        <Checkbox
          label="Follow every step"
          checked={steps === 'all'}
          onChange={(isOn) => setFilter({ steps: isOn && 'all' })}
        />
      </div>
      <Loaded result={result}>
        {({ references, uses }) => {
          const [dependants, targets] = [groupBy(references, keyOf), groupBy(uses, keyOf)];
          if (dependants.length + targets.length === 0) {
            return (
              <Card>
                <Empty icon="timeline" title={active ? 'No dependencies' : 'Not served'}>
                  {active
                    ? 'It uses nothing, and nothing that is served uses it.'
                    : 'Only served items have known dependencies.'}{' '}
                  Drafts are not counted.
                </Empty>
              </Card>
            );
          }
          return (
            <>
              <Card>
                <DependencyGraph
                  item={item}
                  dependants={dependants
                    .map(([first]) => first)
                    .filter((link) => !link.through && !sameName(link, item))}
                  targets={targets.map(([first]) => first)}
                />
              </Card>
              <div className="halves">
                <LinkTable title="Used by" groups={dependants} />
                <LinkTable title="Uses" groups={targets} />
              </div>
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function LinkTable({ title, groups }: { title: string; groups: [Link, ...Link[]][] }): ReactNode {
  return (
    <Card title={title} aside={<span className="count">{numeral(groups.length)}</span>}>
      {groups.length === 0 ? (
        <p className="padded muted">Nothing that is served. Drafts are not counted.</p>
      ) : (
        <Paged rows={groups} size={25}>
          {(rows) => (
            <Table label={title} columns={['Item', 'Referring paths']}>
              {rows.map((links) => (
                <tr key={keyOf(links[0])}>
                  <td className="nowrap">
                    <ItemLink item={links[0]} />
                  </td>
                  <td className="mono muted" title={links.map(({ path }) => path).join('\n')}>
                    <Path path={links[0].path} />
                    {links.length > 1 && ` and ${numeral(links.length - 1)} more`}
                    {links[0].through && (
                      <p>through {[links[0].through.name, links[0].through.field].filter(Boolean).join('.')}</p>
                    )}
                  </td>
                </tr>
              ))}
            </Table>
          )}
        </Paged>
      )}
    </Card>
  );
}
