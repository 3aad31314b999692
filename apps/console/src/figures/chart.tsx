import { BarChart, FunnelChart, LineChart, PieChart, RadarChart, ScatterChart, TreemapChart } from 'echarts/charts';
import { GridComponent, LegendComponent, TooltipComponent } from 'echarts/components';
import { getInstanceByDom, init, use as register } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useStore } from '../api/store';
import { isDark } from '../state/theme';
import { chartOptions, type Colours, type Drawing } from './chart-options';

register([BarChart, FunnelChart, LineChart, PieChart, RadarChart, ScatterChart, TreemapChart]);
register([GridComponent, LegendComponent, TooltipComponent, SVGRenderer]);

const SERIES_COLOURS = 8;

/** The library calculates with colours, so it needs the values of the page's variables. */
function coloursAt(element: HTMLElement): Colours {
  const colour = (name: string): string => {
    element.style.color = `var(--${name})`;
    return getComputedStyle(element).color;
  };
  return {
    series: Array.from({ length: SERIES_COLOURS }, (_, at) => colour(`series-${at + 1}`)),
    ...{ muted: colour('muted'), line: colour('line'), surface: colour('surface'), text: colour('text') },
  };
}

export default function Chart({ label, drawing }: { label: string; drawing: Drawing }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const dark = useStore(isDark);
  const [width, setWidth] = useState<number>();
  useEffect(() => {
    if (!box.current) return;
    const chart = init(box.current, null, { renderer: 'svg' });
    const observer = new ResizeObserver(() => {
      chart.resize();
      setWidth(chart.getWidth());
    });
    observer.observe(box.current);
    return () => {
      observer.disconnect();
      chart.dispose();
    };
  }, []);
  useEffect(() => {
    if (box.current)
      getInstanceByDom(box.current)?.setOption(
        chartOptions(drawing, coloursAt(box.current), width ?? box.current.clientWidth),
        true,
      );
  }, [drawing, dark, width]);
  return (
    <div className="chart">
      <div ref={box} role="img" aria-label={`${label}, as a chart`} />
    </div>
  );
}
