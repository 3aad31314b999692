import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { isJson } from '../format';
import { hrefToItem, navigate } from '../state/route';
import { useReply } from '../state/use-reply';
import { type Command, CommandDialog } from '../ui/command';
import { Input, PackageSelect } from '../ui/inputs';
import { Badge } from '../ui/marks';

export function ImportDialog({
  datasource,
  table,
  onClose,
}: {
  datasource: string;
  table: string;
  onClose: () => void;
}): ReactNode {
  const path = { datasource, table };
  const drafting = api.post('/datasources/{datasource}/external/tables/{table}/draft', { path });
  const draft = useReply(drafting, { fixed: true }).data?.draft;
  const [chosen, setChosen] = useState('');
  const [packageId, setPackageId] = useState('');
  const name = chosen || draft?.name;
  const fields = isJson(draft?.definition.fields) ? draft.definition.fields : {};
  const command: Command = {
    title: `Import ${table}`,
    explanation: 'This saves an object that reads the table. The table itself is not changed.',
    verb: 'Import',
    editsChange: true,
    done: `Imported ${table}.`,
    call: api.post('/datasources/{datasource}/external/tables/{table}/import', {
      path,
      query: { package: packageId },
      body: { name: chosen || undefined },
      organization: undefined,
    }),
    onDone: () => {
      if (name) navigate(hrefToItem({ type: 'object', name }));
    },
  };
  return (
    <CommandDialog command={command} onClose={onClose}>
      <div className="filters">
        <Input label="Object name" placeholder={draft?.name} value={chosen} onChange={setChosen} />
        <PackageSelect value={packageId} onChange={setPackageId} />
      </div>
      <p className="badges">
        {Object.entries(fields).map(([field, definition]) => (
          <Badge key={field}>
            {field}: {isJson(definition) && String(definition.type)}
          </Badge>
        ))}
      </p>
    </CommandDialog>
  );
}
