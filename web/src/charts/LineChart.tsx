import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import uPlot from "uplot";
import { Swatch } from "../ui/containers";
import { formatNumber, formatRange } from "../ui/format";
import { axis, Plot, type PlotOptions } from "./Plot";
import { whiskers } from "./whiskers";

/** Null leaves a gap. */
export type Values = (number | null)[];

export interface Line {
  label: string;
  /** "#RRGGBB" */
  color: string;
  values: Values;
  /** Shaded around the line, such as an interval or the extremes of merged samples. */
  band?: { low: Values; high: Values };
  /** For the legend, if it is not the last of the values. */
  latest?: number | null;
  /** In place of straight lines between the values. */
  look?: "steps" | "scatter";
}

interface Props {
  label: string;
  xLabel: string;
  x: number[];
  /** Keeps the marks of the x axis at whole numbers. */
  wholeX?: boolean;
  lines: readonly Line[];
  height?: number;
  /** Takes the height that the styles give it, and its legend says more of each value. */
  large?: boolean;
  /** Marks each value. */
  dots?: boolean;
  logX?: boolean;
  /** Names for x of 0, 1 and so on. Nothing lies between them, so bands are drawn as bars. */
  xWords?: readonly string[];
}

const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) =>
  [1, 2, 5].map((mantissa) => mantissa * 10 ** power),
).flat();

function seriesOf({ color, look }: Line, { dots, xWords, large }: Props): uPlot.Series {
  const drawn = { stroke: color, width: large ? 2 : 1.5, pxAlign: 0 };
  if (look === "scatter")
    return {
      ...drawn,
      paths: () => null,
      points: { show: true, size: 4, width: 0, fill: `${color}90` },
    };
  if (look === "steps")
    return {
      ...drawn,
      width: 2,
      paths: uPlot.paths.stepped?.({ align: 1 }),
      points: { show: (plot) => plot.data[0].length < 2 },
    };
  if (xWords) return { ...drawn, paths: () => null, points: { show: false } };
  return dots
    ? { ...drawn, spanGaps: true, points: { show: true, size: 5, fill: color } }
    : { ...drawn, points: { show: (plot) => plot.data[0].length < 2 } };
}

function xOptions({ wholeX, logX, xWords, dots }: Props): [uPlot.Scale, uPlot.Axis] {
  if (xWords) {
    const space = 16 + 6.5 * Math.max(...xWords.map(({ length }) => length));
    const values = (_: uPlot, splits: number[]): string[] => splits.map((at) => xWords[at] ?? "");
    return [
      { range: (_, min, max) => [min - 0.5, max + 0.5] },
      { incrs: WHOLE_STEPS, space, values },
    ];
  }
  if (logX) {
    const values = (_: uPlot, splits: (number | null)[]): string[] =>
      splits.map((at) => (at === null ? "" : formatNumber(at)));
    const filter = (_: uPlot, splits: number[]): (number | null)[] => {
      const leading = splits.length > 30 ? /^1\.00/ : /^[125]\.00/;
      return splits.map((at) => (leading.test(at.toExponential(2)) ? at : null));
    };
    return [
      { distr: 3, range: (_, min, max) => [min / 1.1, max * 1.1] },
      { values, filter, space: 40 },
    ];
  }
  const range = (_: uPlot, min: number, max: number): uPlot.Range.MinMax => {
    const margin = dots ? 0.02 * (max - min) || 0.5 : 0;
    return [min - margin, max > min || dots ? max + margin : min + 1];
  };
  return [{ range }, wholeX ? { incrs: WHOLE_STEPS } : {}];
}

function plotOptions(lines: readonly Line[], props: Props): PlotOptions {
  const series: uPlot.Series[] = [{}];
  const intervals: { high: number; color: string }[] = [];
  for (const line of lines) {
    if (line.band) {
      intervals.push({ high: series.length, color: line.color });
      // The outline shows a peak that is narrower than a pixel.
      const stroke = line.color + (props.large ? "30" : "90");
      const edge = {
        stroke,
        width: props.xWords ? 0 : 1,
        spanGaps: props.dots,
        points: { show: false },
      };
      series.push({ ...edge }, { ...edge });
    }
    series.push(seriesOf(line, props));
  }
  const bands = intervals.map(({ high, color }): uPlot.Band => ({
    series: [high, high + 1],
    fill: color + (props.large && lines.length > 1 ? "22" : "38"),
  }));
  const [scale, xAxis] = xOptions(props);
  return {
    series,
    ...(props.xWords
      ? { plugins: [whiskers(intervals)], cursor: { y: false, points: { show: false } } }
      : { bands }),
    scales: { x: { time: false, ...scale } },
    axes: [
      { ...axis("x"), ...xAxis },
      { ...axis("y"), ...(props.large && { space: 44 }) },
    ],
  };
}

/** Lines over one x axis, with a legend that gives their values and hides or shows each. */
export function LineChart(props: Props): JSX.Element {
  const { label, xLabel, x, lines, height, large, logX, xWords } = props;
  const [hidden, setHidden] = useState<readonly string[]>([]);
  const [hover, setHover] = useState<number | null>(null);
  const shown = useMemo(
    () => lines.filter(({ label }) => !hidden.includes(label)),
    [lines, hidden],
  );
  const data = useMemo<uPlot.AlignedData>(
    () => [
      x,
      ...shown.flatMap(({ values, band }) => (band ? [band.high, band.low, values] : [values])),
    ],
    [x, shown],
  );
  const toggle = (name: string): void =>
    setHidden(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
  const place = (index: number): string => xWords?.[index] ?? formatNumber(x[index]);
  return (
    <figure class={large ? "chart large" : "chart"} aria-label={label}>
      <Plot
        label={`${shown.map((line) => line.label).join(", ")} by ${xLabel}`}
        height={large ? undefined : (height ?? 150)}
        data={data}
        options={() => plotOptions(shown, props)}
        shape={[
          logX,
          xWords,
          ...shown.map(({ color, band }) => `${color}${band ? "~" : ""}`),
        ].join()}
        onHover={setHover}
      />
      <p class="chart-note">
        {xLabel} {hover !== null && place(hover)}
      </p>
      <figcaption>
        {lines.map(({ label, color, values, latest, band }, index) => {
          const at = hover ?? values.map((value) => value !== null).lastIndexOf(true);
          const remark =
            hover === null
              ? at >= 0 && `at ${place(at)}`
              : band?.low[at] != null && formatRange(band.low[at], band.high[at]);
          return (
            <button
              key={index}
              type="button"
              class="series"
              aria-pressed={!hidden.includes(label)}
              onClick={() => toggle(label)}
            >
              <Swatch color={color} />
              <span class="grow">{label}</span>
              <b>{formatNumber(hover === null ? (latest ?? values[at]) : values[at])}</b>
              {large && remark && <span class="interval muted">{remark}</span>}
            </button>
          );
        })}
      </figcaption>
    </figure>
  );
}
