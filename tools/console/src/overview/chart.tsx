import type { Schemas } from '@toolyard/partner-client';
import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from 'react';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { type Hour, hourMs } from './hours.ts';

export interface Series {
  name: string;
  /** A colour token. */
  colour: `--${string}`;
  value: (stats: Schemas['HourlyStats']) => number;
}

export interface ChartSpec {
  label: string;
  /** Bars are stacked. */
  kind: 'bars' | 'lines';
  height: number;
  series: Series[];
  format: (value: number) => string;
}

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
function onSchemeChange(listener: () => void) {
  darkScheme.addEventListener('change', listener);
  return () => darkScheme.removeEventListener('change', listener);
}

const timeOfDay = new Intl.DateTimeFormat(undefined, { hour: 'numeric' });
const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const dayAndTime = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  hour: 'numeric',
  minute: '2-digit',
});
const wholeSteps = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
);

/** Drawn last series first, so each bar covers the lower part of the total behind it. */
function columnsOf({ kind, series }: ChartSpec, hours: Hour[]): UPlot.AlignedData {
  const columns = series.map((_, index) => {
    const summed = series.slice(kind === 'bars' ? 0 : index, index + 1);
    return hours.map(({ stats }) =>
      stats ? summed.reduce((sum, { value }) => sum + value(stats), 0) : null,
    );
  });
  return [hours.map(({ startMs }) => startMs), ...columns.reverse()];
}

function optionsOf({ kind, series, height, format }: ChartSpec, element: HTMLElement): UPlot.Options {
  const style = getComputedStyle(element);
  const token = (name: string) => style.getPropertyValue(name);
  const axis = { stroke: token('--text-muted'), font: `11px ${style.fontFamily}`, ticks: { show: false } };
  const drawn = series.map(({ colour }): UPlot.Series => {
    const stroke = token(colour);
    return kind === 'bars'
      ? {
          fill: stroke,
          width: 0,
          points: { show: false },
          paths: UPlot.paths.bars!({ size: [0.68, 36], radius: 0.1 }),
        }
      : { stroke, width: 1.75, points: { show: true, size: 5, fill: stroke, filter: isolatedPoints } };
  });
  return {
    width: element.clientWidth,
    height,
    ms: 1,
    padding: [10, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { range: (_plot, min, max) => [min - hourMs / 2, max + hourMs / 2] },
      y: { range: (_plot, _min, max) => [0, Math.max(max * 1.1, 4)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 70,
        grid: { show: false },
        values: (_plot, times) =>
          times.map((time) => (new Date(time).getHours() === 0 ? day : timeOfDay).format(time)),
      },
      {
        ...axis,
        size: 56,
        space: 26,
        incrs: wholeSteps,
        grid: { stroke: token('--line'), width: 1 },
        values: (_plot, values) => values.map((value) => (value === 0 ? '0' : format(value))),
      },
    ],
    series: [{}, ...drawn.reverse()],
  };
}

/** An hour between two idle ones has no line to show it. */
function isolatedPoints({ data }: UPlot, series: number) {
  const values = data[series] as (number | null)[];
  return [...values.keys()].filter(
    (index) => values[index] != null && values[index - 1] == null && values[index + 1] == null,
  );
}

export function Chart({ spec, hours }: { spec: ChartSpec; hours: Hour[] }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const [pointed, setPointed] = useState<number | null>(null);
  const dark = useSyncExternalStore(onSchemeChange, () => darkScheme.matches);

  useEffect(() => {
    const element = frame.current!;
    const hooks = { setCursor: [({ cursor }: UPlot) => setPointed(cursor.idx ?? null)] };
    const created = (plot.current = new UPlot(
      { ...optionsOf(spec, element), hooks },
      columnsOf(spec, []),
      element,
    ));
    const resizes = new ResizeObserver(() =>
      created.setSize({ width: element.clientWidth, height: spec.height }),
    );
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      created.destroy();
    };
  }, [spec, dark]);
  useEffect(() => plot.current!.setData(columnsOf(spec, hours)), [spec, dark, hours]);

  function pointAt(index: number) {
    const hour = hours[index];
    if (hour) plot.current!.setCursor({ left: plot.current!.valToPos(hour.startMs, 'x'), top: 0 });
  }

  const hour = pointed === null ? undefined : hours[pointed];
  return (
    <section className="card chart" aria-label={spec.label}>
      <header>
        <h2>{spec.label}</h2>
        <div className="legend" aria-live="polite">
          {hour && <time>{dayAndTime.format(hour.startMs)}</time>}
          {spec.series.map(({ name, colour, value }) => (
            <span key={name}>
              <i style={{ background: `var(${colour})` }} />
              {name} {hour && <b>{hour.stats ? spec.format(value(hour.stats)) : '–'}</b>}
            </span>
          ))}
        </div>
      </header>
      <div
        ref={frame}
        role="img"
        aria-label={`${spec.label}. The arrow keys read each hour.`}
        tabIndex={0}
        style={{ height: spec.height }}
        onKeyDown={({ key }) => {
          const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
          if (step) pointAt(pointed === null ? hours.length - 1 : pointed + step);
        }}
      />
    </section>
  );
}
