import escapeHtml from 'escape-html';
import { spelledOut } from '@metaledger/json';

export class Html {
  constructor(readonly text: string) {}
}

type Content = Html | string | number | false | undefined | readonly Content[];

function textOf(content: Content): string {
  if (content instanceof Html) return content.text;
  if (typeof content === 'object') return content.map(textOf).join('');
  return content === false ? '' : escapeHtml(spelledOut(String(content ?? '')));
}

/** Markup in which whatever is filled in stays text, unless it was made here too. */
export const html = (parts: TemplateStringsArray, ...contents: Content[]): Html =>
  new Html(parts.map((part, at) => part + textOf(contents[at])).join(''));

export const table = (columns: readonly string[], rows: readonly (readonly Content[])[]): Html =>
  html`<table>
    <thead>
      <tr>
        ${columns.map((column) => html`<th>${column}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (cells) =>
          html`<tr>
            ${cells.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
