/** Hints name the API's parameters and routes. Where one applies here, the view has a box or a button for it. */
const REWORDINGS: [RegExp, string][] = [
  [/Send force=true if you mean it\. |, or save with move=true|, or publish with force to overwrite that change/, ''],
  [/Send organizations=merge/, `When it goes live, choose "Merge organizations' copies"`],
  [/ with its route \/refresh/, ''],
  [/send organizations=merge/, `choose "Merge organizations' copies"`],
  [/with POST \S+\/rebase/, 'by rebasing the copy'],
  [/under another name: POST \S+\/rename with .*/, 'when it is renamed.'],
  [/The item's layers show the environment's value/, "Until you rebase, the Source tab shows the environment's value"],
  [
    /That is not the change's present digest.*/,
    'The change has been edited since you opened this. Close this, and review it again.',
  ],
  [/ Send "overwrite": true to replace its manifest\./, ' Choose another id.'],
  [/ Add them to "external.allowedSchemas"\./, ' Edit the datasource, and list them under "Schemas".'],
  [/,? or send it as "secret" to \/datasources, which seals it/, ', or type it under "Secret", which seals it'],
  [/The JSON Schema of each type is served at \/meta\./, ''],
  [/A rule for "\w+" needs "using".*/, 'This rule needs a condition.'],
  [
    /says nothing of "tenancy", so no request in an organization can use its records\..*/,
    'is not open to organizations. Whoever looks after the environment can open it, under "Organizations" in its editor.',
  ],
  [/have an admin override with a message/, 'have an admin override the approvals'],
];

const FOR_ADMINS = /^Create or publish the datasource first.*/;

export function forConsole(hint: string, mayChangeDatasources = true): string {
  if (!mayChangeDatasources && FOR_ADMINS.test(hint))
    return 'Ask an admin for that datasource, or leave "datasource" out to use the default.';
  return REWORDINGS.reduce((text, [advice, instead]) => text.replace(advice, instead), hint);
}
