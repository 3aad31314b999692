/** Hints name the API's parameters and routes. Where one applies here, the view has a box or a button for it. */
const REWORDINGS: [RegExp, string][] = [
  [/Send force=true if you mean it\. |, or save with move=true|, or publish with force to overwrite that change/, ''],
  [/Send organizations=merge/, `When it goes live, choose "Merge organizations' copies"`],
  [/ with its route \/refresh/, ''],
  [/send organizations=merge/, `choose "Merge organizations' copies"`],
  [/with POST \S+\/rebase/, 'by rebasing the copy'],
  [/under another name: POST \S+\/rename with .*/, 'when it is renamed.'],
  [/The item's layers show the environment's value/, "Until you rebase, the Source tab shows the environment's value"],
];

export const forConsole = (hint: string): string =>
  REWORDINGS.reduce((text, [advice, instead]) => text.replace(advice, instead), hint);
