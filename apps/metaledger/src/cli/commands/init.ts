import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFiles } from '@metaledger/definitions';
import { Failure } from '../../terminal/failure';
import { print, safe } from '../../terminal/terminal';
import { schemaFiles } from './schemas';

const STARTER: Record<string, string> = {
  'object/task.yaml': `label: Task
nameField: title
fields:
  title: { type: text, label: Title, required: true }
  due_on: { type: date, label: Due }
  status:
    type: select
    label: Status
    defaultValue: open
    options:
      - { value: open, label: Open }
      - { value: done, label: Done }
`,
  'dataset/task_counts.yaml': `label: Task counts
object: task
dimensions:
  - { name: status, field: status }
measures:
  - { name: tasks, aggregate: count }
`,
  'dashboard/overview.yaml': `label: Overview
widgets:
  - { id: by_status, type: bar, dataset: task_counts, dimensions: [status], values: [tasks] }
`,
};

export function init(folder: string): void {
  if (existsSync(folder) && readdirSync(folder).some((name) => !name.startsWith('.')))
    throw new Failure(`${folder} is not empty. Name a new folder.`);
  writeFiles(join(folder, '.schemas'), schemaFiles());
  writeFiles(
    folder,
    new Map([
      [
        'manifest.json',
        { $schema: '.schemas/manifest.schema.json', id: 'com.example.starter', name: 'Starter', version: '0.1.0' },
      ],
    ]),
  );
  for (const [file, text] of Object.entries(STARTER)) {
    mkdirSync(join(folder, dirname(file)), { recursive: true });
    writeFileSync(
      join(folder, file),
      `# yaml-language-server: $schema=../.schemas/${dirname(file)}.schema.json\n${text}`,
    );
  }
  print(`Wrote a starter app to ${safe(folder)}. Next:`);
  print(`  npx metaledger check ${safe(folder)}`);
  print(`  npx metaledger serve --definitions ${safe(folder)}`);
}
