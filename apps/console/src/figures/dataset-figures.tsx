import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { FigureColumn, Json } from '../api/replies';
import { labelOf, objectsIn, textIn, words } from '../format';
import { setFilter, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import type { Option } from '../state/names';
import { Checkbox, Select } from '../ui/inputs';
import { Card } from '../ui/layout';
import { Empty } from '../ui/states';
import { FigureCard } from './figure-card';
import { FigureFrame, type Subject, TIMEZONE } from './figure-frame';
import { CHART_KINDS } from './series';

const PERIODS = ['day', 'week', 'month', 'quarter', 'year'] as const satisfies FigureColumn['granularity'][];
const FIRST_MEASURES = 4;

const optionsOf = (names: readonly string[]): Option[] => names.map((name) => [name, words(name)]);

const membersOf = (list: unknown): Option[] =>
  objectsIn(list).flatMap(({ name, label }: Json): Option[] =>
    typeof name === 'string' ? [[name, labelOf(label) ?? words(name)]] : [],
  );

/** Lets a reader try any of a dataset's measures by any of its dimensions. */
export function DatasetFigures({ name, body }: Subject): ReactNode {
  const { change } = useScope();
  const { params } = useRoute();
  const [allMeasures, allDimensions] = [membersOf(body.measures), membersOf(body.dimensions)];
  const among = (members: Option[], text?: string): string[] | undefined =>
    text?.split(',').filter((one) => members.some(([known]) => known === one));
  const measures = among(allMeasures, params.measures) ?? allMeasures.slice(0, FIRST_MEASURES).map(([one]) => one);
  const dimensions = among(allDimensions, params.by) ?? [];
  const dateGranularity = PERIODS.find((period) => period === params.period);
  const selection = { measures, dimensions, dateGranularity, timezone: TIMEZONE, totals: { groupings: [[]] } };
  const result = useReply(
    measures.length > 0 &&
      api.post('/analytics/dataset/query', {
        query: { change },
        body: { ...(name === undefined ? { dataset: body } : { datasetName: name }), selection },
      }),
    { smooth: true },
  );
  const kind = params.chart ?? (dimensions.length > 0 ? 'table' : 'metric');
  const controls = dimensions.length > 0 && (
    <>
      <Select
        label="Show as"
        value={kind}
        options={optionsOf(['table', ...CHART_KINDS])}
        onChange={(chart) => setFilter({ chart })}
      />
      {result.data?.fields.some(({ role, type }) => role === 'dimension' && type === 'time') && (
        <Select
          label="Dates by"
          value={dateGranularity ?? ''}
          options={[['', 'As defined'], ...optionsOf(PERIODS)]}
          onChange={(period) => setFilter({ period })}
        />
      )}
    </>
  );
  return (
    <div className="stack">
      <Card>
        <div className="padded stack">
          <Members legend="Measures" param="measures" members={allMeasures} chosen={measures} />
          {allDimensions.length > 0 && <Members legend="By" param="by" members={allDimensions} chosen={dimensions} />}
        </div>
      </Card>
      {measures.length === 0 ? (
        <Card>
          <Empty icon="catalog" title="Choose a measure" />
        </Card>
      ) : (
        <FigureFrame {...{ result, controls }}>
          {(figures) => (
            <FigureCard title={labelOf(body.label) ?? textIn(body.name) ?? 'Figures'} {...{ kind, figures }} />
          )}
        </FigureFrame>
      )}
    </div>
  );
}

function Members({
  legend,
  param,
  members,
  chosen,
}: {
  legend: string;
  param: string;
  members: Option[];
  chosen: string[];
}): ReactNode {
  // The URL drops an empty parameter, which would bring the first measures back.
  const toggle = (name: string, isOn: boolean): void =>
    setFilter({ [param]: (isOn ? [...chosen, name] : chosen.filter((one) => one !== name)).join() || '-' });
  return (
    <fieldset className="members">
      <legend>{legend}</legend>
      {members.map(([name, label], at) => (
        <Checkbox key={at} label={label} checked={chosen.includes(name)} onChange={(isOn) => toggle(name, isOn)} />
      ))}
    </fieldset>
  );
}
