import type { Policy } from '@metaledger/catalog';
import { compareText } from '@metaledger/json';
import type { RefusalRecord } from '@metaledger/ledger';
import { describePolicy, type ReportEntry, type SectionName, SECTIONS } from './entries';
import { Html, html, table } from './html';
import { type EvidencePeriod, FILES, NOT_PROVEN } from './manifest';

/** A page with more lines than this in a section would not be read. The tables have them all. */
const MOST_LINES = 500;
const LONGEST_CELL = 2000;

const STYLE = `
body { font: 11pt/1.45 system-ui, sans-serif; color: #111; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2rem; border-bottom: 2px solid #111 }
h2, h3, h3 + p { break-after: avoid }
table { border-collapse: collapse; width: 100%; font-size: 9.5pt }
th, td { text-align: left; vertical-align: top; padding: 0.25rem 0.6rem 0.25rem 0; border-bottom: 1px solid #ccc; overflow-wrap: break-word }
td:nth-child(n + 4), code { overflow-wrap: anywhere }
tr { break-inside: avoid }
time { white-space: nowrap }
@media print { body { margin: 0; max-width: none } }`;

const numeral = (count: number): string => count.toLocaleString('en');
const clipped = (text = ''): string => (text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text);
const time = (iso: string): Html => html`<time>${iso.slice(0, 19).replace('T', ' ')}</time>`;

/** The page for people. It is filled in while the other files are written, and keeps only what it will show. */
export class EvidenceReport {
  private readonly sections = new Map<string, { count: number; shown: ReportEntry[] }>();
  private readonly refusalsByCode = new Map<string, number>();

  constructor(
    private readonly period: EvidencePeriod,
    private readonly facts: { key: string; policy: Policy; tokens: number },
  ) {}

  add(entry: ReportEntry): void {
    const section = this.sections.get(entry.section) ?? { count: 0, shown: [] };
    if (section.count++ < MOST_LINES)
      section.shown.push({ ...entry, what: clipped(entry.what), message: clipped(entry.message) });
    this.sections.set(entry.section, section);
  }

  addRefusal({ code, count = 1 }: RefusalRecord): void {
    this.refusalsByCode.set(code, (this.refusalsByCode.get(code) ?? 0) + count);
  }

  get page(): string {
    const { since, until, madeAt, madeBy, first, last } = this.period;
    const { key, policy, tokens } = this.facts;
    const names = Object.keys(SECTIONS) as SectionName[];
    const exceptions = names.filter((name) => SECTIONS[name].isException);
    const period = `${since ?? 'the first commit'} to ${until === null || until > madeAt ? madeAt : until}`;
    const commits = last < first ? 'It has no commits.' : `Its commits are those from ${first} to ${last}.`;
    return html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width" />
          <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
          <title>Changes from ${period}</title>
          ${new Html(`<style>${STYLE}</style>`)}
        </head>
        <body>
          <main>
            <h1>Evidence of changes</h1>
            <p>
              This report covers the period from ${period}. ${commits} It was made at ${madeAt} for ${madeBy}. All times
              are in UTC.
            </p>
            <p>At the start of the period, the policy was this: ${describePolicy(policy)}.</p>
            <h2>Exceptions</h2>
            ${table(
              ['Kind', 'Count'],
              exceptions.map((name) => [
                html`<a href="#${name}">${SECTIONS[name].title}</a>`,
                numeral(this.sections.get(name)?.count ?? 0),
              ]),
            )}
            ${exceptions.map((name) => this.section(name, FILES.exceptions))}
            <h2>Other activity</h2>
            ${names.filter((name) => !exceptions.includes(name)).map((name) => this.section(name, FILES.commits))}
            <h3>Refusals</h3>
            <p>
              ${this.refusalsByCode.size === 0 ? 'No command was refused.' : `${FILES.refusals} lists each refused command.`}
            </p>
            ${
              this.refusalsByCode.size > 0 &&
              table(
                ['Reason', 'Count'],
                [...this.refusalsByCode].map(([code, count]) => [code, numeral(count)]),
              )
            }
            <h3>Tokens</h3>
            <p>
              ${FILES.tokens} lists the tokens that were valid at some time in the period: ${numeral(tokens)} in all.
              The admin token of a node's settings, and those who sign in elsewhere, are not among them.
            </p>
            <h2>Checking this evidence</h2>
            <p>
              Run <code>metaledger verify --evidence FOLDER --key KEY</code>. It shows that no file was edited, and that
              no commit of the period is missing. Take the key from the operator, and not from this page. It should be
              <code>${key}</code>.
            </p>
            <p>That check has these limits.</p>
            <ul>
              ${NOT_PROVEN.map((limit) => html`<li>${limit.replaceAll('`', '')}</li>`)}
            </ul>
          </main>
        </body>
      </html>`.text;
  }

  private section(name: SectionName, file: string): Html {
    const { count = 0, shown = [] } = this.sections.get(name) ?? {};
    const rows = shown
      .toSorted((left, right) => compareText(left.ts, right.ts))
      .map(({ seq, ts, actor, what, message }) => [seq, time(ts), actor, what, message]);
    return html`<h3 id="${name}">${SECTIONS[name].title}</h3>
      <p>
        ${count === 0 ? 'There were none.' : SECTIONS[name].about}
        ${count > shown.length && html`<strong>Only ${numeral(shown.length)} of ${numeral(count)} are shown here, and ${file} has them all.</strong>`}
      </p>
      ${count > 0 && table(['Commit', 'Time', 'Actor', 'What', 'Message'], rows)}`;
  }
}
