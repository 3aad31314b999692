import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { labelOf, objectsIn, words } from '../format';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { FigureCard } from './figure-card';
import { FigureFrame, type Subject, TIMEZONE } from './figure-frame';

export function ReportFigures({ name, body }: Subject): ReactNode {
  const { change } = useScope();
  const asked = { ...(name === undefined ? { report: body } : { reportName: name }), timezone: TIMEZONE };
  const result = useReply(api.post('/analytics/report/query', { query: { change }, body: asked }), { smooth: true });
  return (
    <FigureFrame result={result}>
      {(reply) =>
        (reply.blocks ?? [{ ...reply, name: 'report', label: labelOf(body.label) }]).map((figures, at) => {
          const { columns } = (reply.blocks && objectsIn(body.blocks)[at]) ?? body;
          const across = [columns ?? []].flat().length;
          return (
            <FigureCard
              key={at}
              title={figures.label ?? words(figures.name)}
              kind={across > 0 ? 'pivot' : 'table'}
              {...{ figures, across }}
            />
          );
        })
      }
    </FigureFrame>
  );
}
