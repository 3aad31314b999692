import type { EChartsCoreOption } from 'echarts/core';
import type { Json } from '../api/replies';
import { clipped, labelOf, objectIn, objectsIn } from '../format';
import { COMPARED, figureText, isEarlier } from './figure-text';
import { type Plotted, type Series, SHARES } from './series';

export interface Drawing extends Plotted {
  kind: string;
  /** A widget's `chartConfig`. */
  config: Json;
  /** Whether the widget asks for an order of its own. */
  isOrdered: boolean;
}

export interface Colours {
  series: string[];
  text: string;
  muted: string;
  line: string;
  surface: string;
}

/** What the pointer is on. */
interface Point {
  seriesIndex: number;
  dataIndex: number;
  data?: { at?: number };
}

const LABEL = { overflow: 'truncate', width: 120, lineHeight: 15 };
const MOST_DOTS = 40;
const MOST_NAMES = 16;
/** In pixels, roughly. */
const [LETTER_WIDTH, AXIS_WIDTH, NARROW] = [7, 80, 440];

const numberOf = (value: unknown = null): number | null => (value === null ? null : Number(value));

const valueText = ({ measure, values }: Series, at: number): string => figureText(measure, values[at]);

/** An element, since the library would take a string for HTML. */
function tooltipOf(lines: string[]): HTMLElement {
  const element = document.createElement('div');
  element.className = 'chart-tooltip';
  element.textContent = lines.join('\n');
  return element;
}

export function chartOptions(drawing: Drawing, colours: Colours, width: number): EChartsCoreOption {
  const { kind, config, categories, series } = drawing;
  const hasLegend = config.showLegend !== false && series.length > 1;
  const linesAt = (at: number): string[] => [
    categories[at] ?? '',
    ...series.map((one) => `${one.name}: ${valueText(one, at)}`),
  ];
  const linesOf = ({ dataIndex, data }: Point): string[] =>
    kind === 'radar' ? categories.flatMap((_, at) => linesAt(at)) : linesAt(data?.at ?? dataIndex);
  return {
    animation: false,
    color: colours.series,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    legend: {
      show: hasLegend,
      type: 'scroll',
      bottom: 0,
      textStyle: { color: colours.muted },
      pageTextStyle: { color: colours.muted },
    },
    tooltip: {
      trigger: SHARES.includes(kind) || kind === 'radar' ? 'item' : 'axis',
      confine: true,
      backgroundColor: colours.surface,
      borderColor: colours.line,
      textStyle: { color: colours.text },
      formatter: (points: Point | Point[]) => tooltipOf([points].flat().slice(0, 1).flatMap(linesOf)),
    },
    ...(SHARES.includes(kind)
      ? shares(drawing, colours, width)
      : kind === 'radar'
        ? radar(drawing, colours, width)
        : onAxes(drawing, colours, { hasLegend, width })),
  };
}

function onAxes(
  { kind, config, categories, series, isScale }: Drawing,
  colours: Colours,
  { hasLegend, width }: { hasLegend: boolean; width: number },
): EChartsCoreOption {
  const settingsOf = ({ measure }: Series): Json =>
    objectsIn(config.series).find(({ name }) => name === measure.name.replace(COMPARED, '')) ?? {};
  const unitOf = (one: Series | undefined): string => one?.measure.currency ?? '';
  // A count would lie flat on an axis of money.
  const isOnRight = (one: Series): boolean =>
    (settingsOf(one).yAxis ?? (kind === 'combo' && unitOf(one) !== unitOf(series[0]) && 'right')) === 'right';
  const isCrowded =
    Math.max(...categories.map(({ length }) => length)) * categories.length * LETTER_WIDTH > width - AXIS_WIDTH;
  const [isFlat, sides] = [kind === 'horizontal-bar', [series.find((one) => !isOnRight(one)), series.find(isOnRight)]];
  const axisOf = (settings: Json): Json => ({
    name: labelOf(settings.title),
    nameLocation: 'middle',
    nameTextStyle: { color: colours.muted },
    axisLine: { lineStyle: { color: colours.line } },
  });
  const categoryAxis = {
    ...axisOf(objectIn(config.xAxis)),
    type: 'category',
    data: categories,
    inverse: isFlat,
    // A reader can tell which period lies between two others, but not which name.
    axisLabel: {
      ...LABEL,
      color: colours.muted,
      ...(isScale
        ? { showMinLabel: true, showMaxLabel: true, hideOverlap: true }
        : categories.length <= MOST_NAMES && { interval: 0, rotate: !isFlat && isCrowded ? 30 : 0 }),
    },
  };
  const valueAxes = sides.map((one, at) => {
    const settings = objectsIn(config.yAxis)[at] ?? {};
    const short = { notation: 'compact', minimumFractionDigits: 0, maximumFractionDigits: 2 } as const;
    return {
      ...axisOf(settings),
      show: one !== undefined,
      splitNumber: width < NARROW ? 3 : 5,
      type: settings.logarithmic === true ? 'log' : 'value',
      minInterval: one?.values.every((value) => Number.isInteger(value ?? 0)) ? 1 : undefined,
      splitLine: { show: at === 0 && settings.showGridLines !== false, lineStyle: { color: colours.line } },
      axisLabel: {
        color: colours.muted,
        hideOverlap: true,
        formatter: (value: number) => one && figureText(one.measure, value, short),
      },
    };
  });
  const drawn = series.map((one) => {
    const settings = settingsOf(one);
    const mark = kind === 'combo' ? (settings.type ?? (one.measure === series[0]?.measure ? 'bar' : 'line')) : kind;
    return {
      name:
        (series.length === new Set(series.map(({ measure }) => measure)).size &&
          !isEarlier(one.measure) &&
          labelOf(settings.label)) ||
        one.name,
      type: mark === 'line' || mark === 'area' ? 'line' : mark === 'scatter' ? mark : 'bar',
      data: categories.map((_, at) => numberOf(one.values[at])),
      [isFlat ? 'xAxisIndex' : 'yAxisIndex']: Number(isOnRight(one)),
      stack: typeof settings.stack === 'string' ? settings.stack + String(isEarlier(one.measure)) : undefined,
      areaStyle: mark === 'area' ? { opacity: 0.18 } : undefined,
      lineStyle: { type: isEarlier(one.measure) ? 'dashed' : 'solid' },
      itemStyle: { borderRadius: 2 },
      symbol: 'circle',
      showSymbol: categories.length <= MOST_DOTS,
      barMaxWidth: 48,
      label: {
        show: config.showDataLabels === true,
        position: isFlat ? 'right' : 'top',
        color: colours.text,
        formatter: ({ dataIndex }: Point) => valueText(one, dataIndex),
      },
    };
  });
  return {
    grid: { left: 8, right: 16, top: 20, bottom: hasLegend ? 32 : 4, outerBoundsMode: 'same' },
    xAxis: isFlat ? valueAxes : categoryAxis,
    yAxis: isFlat ? categoryAxis : valueAxes,
    series: drawn,
  };
}

function shares(
  { kind, isOrdered, categories, series: [only] }: Drawing,
  colours: Colours,
  width: number,
): EChartsCoreOption {
  const textOf = ({ data: { at = -1 } = {} }: Point): string =>
    only && at >= 0 ? `${categories[at]}\n${valueText(only, at)}` : '';
  const label = { ...LABEL, color: colours.text, formatter: textOf };
  const common = {
    // A colour goes by the name, which two records may share.
    data: categories.map((_, at) => ({ name: String(at), at, value: numberOf(only?.values[at]) ?? 0 })),
    itemStyle: { borderColor: colours.surface, borderWidth: 2 },
    label,
  };
  const box = { left: 4, right: 4, top: 4, bottom: 4 };
  if (kind === 'funnel')
    return { series: [{ ...common, ...box, type: kind, right: 130, sort: isOrdered ? 'none' : 'descending' }] };
  if (kind !== 'treemap') {
    const [outer, room] = width < NARROW ? [44, width / 4] : [66, LABEL.width];
    const radius = [kind === 'donut' ? `${outer * 0.64}%` : 0, `${outer}%`];
    const labelLine = { length: 12, length2: width < NARROW ? 4 : 15 };
    return { series: [{ ...common, type: 'pie', radius, labelLine, label: { ...label, width: room } }] };
  }
  const fixed = { roam: false, nodeClick: false, breadcrumb: { show: false } };
  return {
    series: [{ ...common, ...box, ...fixed, type: kind, label: { ...label, color: colours.surface } }],
  };
}

function radar({ categories, series }: Drawing, colours: Colours, width: number): EChartsCoreOption {
  const all = series.flatMap(({ values }) => values.map((value) => numberOf(value) ?? 0));
  const lines = { lineStyle: { color: colours.line } };
  return {
    radar: {
      indicator: categories.map((name) => ({ name, min: Math.min(0, ...all), max: Math.max(0, ...all) || 1 })),
      radius: '62%',
      axisName: { color: colours.muted, formatter: (name: string) => clipped(name, width < NARROW ? 9 : 20) },
      axisLine: lines,
      splitLine: lines,
      splitArea: { show: false },
    },
    series: [
      {
        type: 'radar',
        areaStyle: { opacity: 0.18 },
        data: series.map(({ name, values }) => ({ name, value: categories.map((_, at) => numberOf(values[at])) })),
      },
    ],
  };
}
