import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type uPlot from "uplot";
import { Swatch } from "../ui/containers";
import { formatNumber } from "../ui/format";
import { axis, Plot, type PlotOptions } from "./Plot";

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
}

interface Props {
  label: string;
  xLabel: string;
  x: number[];
  /** Keeps the marks of the x axis at whole numbers. */
  wholeX?: boolean;
  lines: readonly Line[];
  height?: number;
}

const WHOLE_STEPS = Array.from({ length: 16 }, (_, power) =>
  [1, 2, 5].map((mantissa) => mantissa * 10 ** power),
).flat();

function plotOptions(lines: readonly Line[], wholeX: boolean): PlotOptions {
  const series: uPlot.Series[] = [{}];
  const bands: uPlot.Band[] = [];
  for (const { color, band } of lines) {
    if (band) {
      bands.push({ series: [series.length, series.length + 1], fill: `${color}38` });
      // The outline shows a peak that is narrower than a pixel.
      const edge = { stroke: `${color}90`, width: 1, points: { show: false } };
      series.push({ ...edge }, { ...edge });
    }
    series.push({
      stroke: color,
      width: 1.5,
      pxAlign: 0,
      points: { show: (plot) => plot.data[0].length < 2 },
    });
  }
  return {
    series,
    bands,
    scales: { x: { time: false, range: (_, min, max) => [min, max > min ? max : min + 1] } },
    axes: [{ ...axis("x"), ...(wholeX && { incrs: WHOLE_STEPS }) }, axis("y")],
  };
}

/** Lines over one x axis, with a legend that gives their values and hides or shows each. */
export function LineChart({ label, xLabel, x, wholeX, lines, height }: Props): JSX.Element {
  const [hidden, setHidden] = useState<readonly number[]>([]);
  const [hover, setHover] = useState<number | null>(null);
  const shown = useMemo(() => lines.filter((_, index) => !hidden.includes(index)), [lines, hidden]);
  const data = useMemo<uPlot.AlignedData>(
    () => [
      x,
      ...shown.flatMap(({ values, band }) => (band ? [band.high, band.low, values] : [values])),
    ],
    [x, shown],
  );
  const toggle = (index: number): void =>
    setHidden(hidden.includes(index) ? hidden.filter((at) => at !== index) : [...hidden, index]);
  return (
    <figure class="chart" aria-label={label}>
      <Plot
        label={`${shown.map((line) => line.label).join(", ")} by ${xLabel}`}
        height={height ?? 150}
        data={data}
        options={() => plotOptions(shown, wholeX ?? false)}
        shape={shown.map(({ color, band }) => `${color}${band ? "~" : ""}`).join()}
        onHover={setHover}
      />
      <p class="chart-note">
        {xLabel} {hover !== null && formatNumber(x[hover])}
      </p>
      <figcaption>
        {lines.map(({ label, color, values, latest }, index) => (
          <button
            key={index}
            type="button"
            class="series"
            aria-pressed={!hidden.includes(index)}
            onClick={() => toggle(index)}
          >
            <Swatch color={color} />
            <span class="grow">{label}</span>
            <b>{formatNumber(hover === null ? (latest ?? values.at(-1)) : values[hover])}</b>
          </button>
        ))}
      </figcaption>
    </figure>
  );
}
