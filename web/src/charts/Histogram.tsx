import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import uPlot from "uplot";
import { formatNumber, formatRange } from "../ui/format";
import type { Values } from "./LineChart";
import { seriesColor } from "./palette";
import { axis, Plot, type PlotOptions } from "./Plot";

interface Props {
  label: string;
  /** One for each equal part of the range from `low` to `high`. */
  counts: Values;
  low: number;
  high: number;
}

export function Histogram({ label, counts, low, high }: Props): JSX.Element {
  const [hover, setHover] = useState<number | null>(null);
  const edge = (bin: number): number => low + ((high - low) * bin) / counts.length;
  const data = useMemo<uPlot.AlignedData>(
    () => [counts.map((_, bin) => edge(bin + 0.5)), counts],
    [counts, low, high],
  );
  const options = (): PlotOptions => ({
    series: [
      {},
      {
        fill: seriesColor(0),
        width: 0,
        paths: uPlot.paths.bars?.({ size: [0.88] }),
        points: { show: false },
      },
    ],
    scales: {
      x: { time: false, range: [low, high] },
      y: { range: (_, min, max) => [Math.min(0, min), max > 0 ? 1.05 * max : 1] },
    },
    axes: [{ ...axis("x"), grid: { show: false } }, axis("y")],
  });
  return (
    <figure class="chart" aria-label={label}>
      <figcaption class="row">
        <span class="grow">{label}</span>
        {hover !== null && (
          <span class="muted">
            {formatRange(edge(hover), edge(hover + 1))}: <b>{formatNumber(counts[hover])}</b>
          </span>
        )}
      </figcaption>
      <Plot
        label={`Histogram of ${label}`}
        height={120}
        data={data}
        options={options}
        shape={`${low} ${high}`}
        onHover={setHover}
      />
    </figure>
  );
}
