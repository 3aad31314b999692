import { type ReactNode, useState } from 'react';
import type { MetadataType } from '../api/replies';
import { words } from '../format';
import { ORGANIZATION_ID } from '../organizations/name-organization';
import { OwnerNotice } from '../ui/owner-notice';
import { useTypes } from '../state/lookups';
import { hrefTo, hrefToItem, navigate, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { Form, Input, Select } from '../ui/inputs';
import { Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { ReadOnly } from '../ui/unavailable';

export function NewItemPage(): ReactNode {
  const { me, organization, isInOrganizationChange, mayNow } = useScope();
  const types = useTypes();
  if (!mayNow('draft')) return <ReadOnly title="New item" />;
  // A datasource has a form of its own.
  const isOffered = ({ type, allowRuntimeCreate, allowOrgCreate }: MetadataType): boolean =>
    allowRuntimeCreate &&
    type !== 'datasource' &&
    (allowOrgCreate || (me.organizationId === undefined && !isInOrganizationChange));
  return (
    <Page
      title="New item"
      parent={{ label: 'Catalog', href: hrefTo(['catalog']) }}
      lead="Nothing is saved until you save it in the editor."
    >
      <Loaded result={types}>
        {({ entries }) => <NameForm key={organization} types={entries.filter(isOffered)} />}
      </Loaded>
    </Page>
  );
}

function NameForm({ types }: { types: MetadataType[] }): ReactNode {
  const { me, change, organization = '', mayNow } = useScope();
  const [wanted, setWanted] = useState(useRoute().params.type);
  const [name, setName] = useState('');
  const [org, setOrg] = useState(organization);
  const { type = '', allowOrgCreate = false } = types.find((entry) => entry.type === wanted) ?? types[0] ?? {};
  const choosesOrganization = allowOrgCreate && me.organizationId === undefined;
  const owner = (allowOrgCreate && org) || undefined;
  return (
    <Form
      className="card padded stack narrow"
      onSubmit={() => navigate(hrefToItem({ type, name }, 'edit', choosesOrganization ? { org } : {}))}
    >
      <Select
        label="Type"
        value={type}
        onChange={setWanted}
        options={types.map((entry) => [entry.type, words(entry.type)])}
      />
      <Input
        label="Name"
        hint={
          type === 'view'
            ? 'Its object, a dot and a key, such as repair.open.'
            : 'Lower snake case, such as spare_part.'
        }
        required
        maxLength={128}
        pattern="[a-z_][a-z0-9_]*(\.[a-z0-9_]+)*"
        value={name}
        onChange={setName}
      />
      {choosesOrganization && (
        <Input
          label="For one organization"
          hint="Leave it empty for the whole environment."
          {...ORGANIZATION_ID}
          value={org}
          onChange={setOrg}
        />
      )}
      <OwnerNotice owners={[owner]} goesLive={mayNow('publish') && change === undefined} />
      <div className="row">
        <button className="primary">Open the editor</button>
      </div>
    </Form>
  );
}
