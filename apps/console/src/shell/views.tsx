import type { ReactNode } from 'react';
import type { Permission } from '../api/replies';
import { CatalogPage } from '../catalog/catalog-page';
import { DatasourceFormPage } from '../datasources/datasource-form-page';
import { DatasourcePage } from '../datasources/datasource-page';
import { DatasourcesPage } from '../datasources/datasources-page';
import { DiagnosticsPage } from '../diagnostics/diagnostics-page';
import { EditPage } from '../editing/edit-page';
import { NewItemPage } from '../editing/new-item-page';
import { ItemPage } from '../item/item-page';
import { ReviewPage } from '../review/review-page';
import { hrefTo, hrefWith, useRoute } from '../state/route';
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
  /** The view for the rest of the path. */
  view: (path: string[]) => ReactNode;
}

function catalogView([type, name, tab]: string[]): ReactNode {
  if (type === undefined) return <CatalogPage />;
  if (name === undefined) return type === 'new' ? <NewItemPage /> : undefined;
  return tab === 'edit' ? <EditPage item={{ type, name }} /> : <ItemPage item={{ type, name }} tab={tab} />;
}

function timelineView([tab]: string[]): ReactNode {
  if (tab === undefined || tab === 'refusals' || tab === 'compare') return <TimelinePage tab={tab} />;
  return /^\d{1,15}$/.test(tab) ? <CommitPage seq={Number(tab)} /> : undefined;
}

/** No name can hold a hyphen, so `new-datasource` hides none. */
function datasourceView([name, action]: string[]): ReactNode {
  if (name === undefined) return <DatasourcesPage />;
  if (name === 'new-datasource') return <DatasourceFormPage />;
  return action === 'edit' ? <DatasourceFormPage name={name} /> : <DatasourcePage name={name} />;
}

export const SECTIONS: Section[] = [
  { id: 'catalog', label: 'Catalog', icon: 'catalog', needs: 'read', view: catalogView },
  { id: 'review', label: 'Review', icon: 'review', needs: 'draft', view: () => <ReviewPage /> },
  { id: 'timeline', label: 'Timeline', icon: 'timeline', needs: 'audit', view: timelineView },
  { id: 'datasources', label: 'Datasources', icon: 'database', needs: 'read-datasources', view: datasourceView },
  { id: 'diagnostics', label: 'Diagnostics', icon: 'warning', needs: 'read', view: () => <DiagnosticsPage /> },
];

export const sectionOf = ([first = 'catalog']: string[]): Section | undefined =>
  SECTIONS.find(({ id }) => id === first);

export function CurrentView(): ReactNode {
  const { path } = useRoute();
  const { at, may } = useScope();
  const section = sectionOf(path);
  const view = section?.view(path.slice(1));
  if (!section || !view) {
    return (
      <Unavailable title="Not found" reason="There is no such view">
        <a href={hrefTo(['catalog'])}>Go to the catalog</a>
      </Unavailable>
    );
  }
  if (!may(section.needs)) {
    return (
      <Unavailable title={section.label} reason="Your roles do not allow this view">
        Ask an administrator for a token with the permission <code>{section.needs}</code>.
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
  return view;
}
