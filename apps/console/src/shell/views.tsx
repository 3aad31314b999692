import type { ReactNode } from 'react';
import { Route, Router, Switch } from 'wouter';
import { AccessPage } from '../access/access-page';
import { ObjectAccessPage } from '../access/object-access-page';
import { AdminPage } from '../admin/admin-page';
import type { ItemRef, Permission } from '../api/replies';
import { CatalogPage } from '../catalog/catalog-page';
import { ChangePage } from '../changes/change-page';
import { ChangesPage } from '../changes/changes-page';
import { DatasourceFormPage } from '../datasources/datasource-form-page';
import { DatasourcePage } from '../datasources/datasource-page';
import { DatasourcesPage } from '../datasources/datasources-page';
import { DiagnosticsPage } from '../diagnostics/diagnostics-page';
import { EditPage } from '../editing/edit-page';
import { NewItemPage } from '../editing/new-item-page';
import { ItemPage } from '../item/item-page';
import { PackagesPage } from '../packages/packages-page';
import { ReviewPage } from '../review/review-page';
import { hrefTo, hrefWith, useHashPath, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { CommitPage } from '../timeline/commit-page';
import { TimelinePage } from '../timeline/timeline-page';
import type { IconName } from '../ui/icon';
import { Unavailable } from '../ui/unavailable';

interface Section {
  id: string;
  label: string;
  icon: IconName;
  needs: Permission;
}

export const SECTIONS: Section[] = [
  { id: 'catalog', label: 'Catalog', icon: 'catalog', needs: 'read' },
  { id: 'packages', label: 'Packages', icon: 'package', needs: 'read' },
  { id: 'changes', label: 'Changes', icon: 'change', needs: 'history' },
  { id: 'review', label: 'Review', icon: 'review', needs: 'draft' },
  { id: 'timeline', label: 'Timeline', icon: 'timeline', needs: 'audit' },
  { id: 'datasources', label: 'Datasources', icon: 'database', needs: 'read-datasources' },
  { id: 'access', label: 'Access', icon: 'lock', needs: 'read' },
  { id: 'diagnostics', label: 'Diagnostics', icon: 'warning', needs: 'read' },
  { id: 'admin', label: 'Admin', icon: 'key', needs: 'manage-tokens' },
];

export const sectionOf = ([first = 'catalog']: string[]): Section | undefined =>
  SECTIONS.find(({ id }) => id === first);

const ROLES: Partial<Record<Permission, string>> = {
  read: 'reader',
  draft: 'author',
  history: 'author',
  audit: 'auditor',
  'read-datasources': 'auditor',
};

const decode = decodeURIComponent;
const itemOf = ({ type, name }: ItemRef): ItemRef => ({ type: decode(type), name: decode(name) });

function NotFound(): ReactNode {
  return (
    <Unavailable title="Not found" reason="There is no such view">
      <a href={hrefTo(['catalog'])}>Go to the catalog</a>
    </Unavailable>
  );
}

export function CurrentView(): ReactNode {
  const { at, may, me } = useScope();
  const section = sectionOf(useRoute().path);
  if (!section) return <NotFound />;
  if (!may(section.needs)) {
    return (
      <Unavailable title={section.label} reason="Your roles do not allow this view">
        {me.roles.includes('admin') ? (
          'It is for the whole environment, and you are bound to one organization.'
        ) : (
          <>
            Ask an admin for a token with the role <code>{ROLES[section.needs] ?? 'admin'}</code>.
          </>
        )}
      </Unavailable>
    );
  }
  if (at !== undefined && !may('audit')) {
    return (
      <Unavailable title={section.label} reason="Only an auditor may look at the past">
        <a href={hrefWith({ at: undefined })}>Return to now</a>
      </Unavailable>
    );
  }
  return (
    <Router hook={useHashPath}>
      <Switch>
        <Route path="/" component={CatalogPage} />
        <Route path="/catalog" component={CatalogPage} />
        <Route path="/catalog/new" component={NewItemPage} />
        <Route path="/catalog/:type/:name/edit/*?">{(item) => <EditPage item={itemOf(item)} />}</Route>
        <Route path="/catalog/:type/:name">{(item) => <ItemPage item={itemOf(item)} />}</Route>
        <Route path="/catalog/:type/:name/:tab/*?">{(item) => <ItemPage item={itemOf(item)} tab={item.tab} />}</Route>
        <Route path="/packages" component={PackagesPage} />
        <Route path="/changes" component={ChangesPage} />
        <Route path="/changes/:name/*?">{({ name }) => <ChangePage name={decode(name)} />}</Route>
        <Route path="/review/:batch?/*?">{({ batch }) => <ReviewPage batch={batch && decode(batch)} />}</Route>
        <Route path="/timeline">{() => <TimelinePage />}</Route>
        <Route path="/timeline/refusals/*?">{() => <TimelinePage tab="refusals" />}</Route>
        <Route path="/timeline/compare/*?">{() => <TimelinePage tab="compare" />}</Route>
        <Route path="/timeline/evidence/*?">{() => <TimelinePage tab="evidence" />}</Route>
        <Route path={/^\/timeline\/(\d{1,15})(?:\/|$)/}>{(match) => <CommitPage seq={Number(match[0])} />}</Route>
        <Route path="/datasources" component={DatasourcesPage} />
        {/* A name cannot contain a hyphen, so this path hides no datasource. */}
        <Route path="/datasources/new-datasource/*?">{() => <DatasourceFormPage />}</Route>
        <Route path="/datasources/:name/edit/*?">{({ name }) => <DatasourceFormPage name={decode(name)} />}</Route>
        <Route path="/datasources/:name/*?">{({ name }) => <DatasourcePage name={decode(name)} />}</Route>
        <Route path="/access" component={AccessPage} />
        <Route path="/access/:object/*?">{({ object }) => <ObjectAccessPage object={decode(object)} />}</Route>
        <Route path="/diagnostics/*?" component={DiagnosticsPage} />
        <Route path="/admin/:tab?/*?">{({ tab }) => <AdminPage tab={tab} />}</Route>
        <Route component={NotFound} />
      </Switch>
    </Router>
  );
}
