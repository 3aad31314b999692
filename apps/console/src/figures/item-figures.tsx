import { type ReactNode, useState } from 'react';
import type { Json } from '../api/replies';
import { isJson } from '../format';
import { useScope } from '../state/scope';
import { useDebounced } from '../state/use-debounced';
import { DashboardFigures } from './dashboard-figures';
import { DatasetFigures } from './dataset-figures';
import type { Subject } from './figure-frame';
import { ReportFigures } from './report-figures';

const VIEWS = new Map([
  ['dashboard', DashboardFigures],
  ['dataset', DatasetFigures],
  ['report', ReportFigures],
]);

const PAUSE_MS = 400;

/** Records have no history, so the past has no figures. */
export const useHasFigures = (type: string): boolean => useScope().mayNow('read-records') && VIEWS.has(type);

export function ItemFigures({ type, ...subject }: Subject & { type: string }): ReactNode {
  const View = VIEWS.get(type);
  return View && <View {...subject} />;
}

function bodyIn(text: string): Json | undefined {
  try {
    const body: unknown = JSON.parse(text);
    return isJson(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** The figures of the text in an editor. While that is not JSON, they are those of the last text that was. */
export function FigurePreview({ type, text: typed }: { type: string; text: string }): ReactNode {
  const text = useDebounced(typed, PAUSE_MS);
  const [shown, setShown] = useState({ text, body: bodyIn(text) });
  if (shown.text !== text) setShown({ text, body: bodyIn(text) ?? shown.body });
  return (
    <section className="stack" aria-label="Preview">
      <h2>Preview, over the live records</h2>
      {shown.body && <ItemFigures type={type} body={shown.body} />}
    </section>
  );
}
