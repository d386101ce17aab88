import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Histogram } from "../charts/Histogram";
import { type Line, LineChart } from "../charts/LineChart";
import { legibleColor, seriesColor } from "../charts/palette";
import { VectorDial } from "../charts/VectorDial";
import type { Series, Stat } from "../protocol";
import { Section } from "../ui/containers";
import { Segmented } from "../ui/fields";
import { formatNumber } from "../ui/format";
import { frame, series, status } from "./store";

type Grouping = "auto" | "together" | "apart";

const GROUPINGS = [
  { value: "auto", label: "Auto", hint: "Counts share a chart, and other numbers each get one" },
  { value: "together", label: "Together" },
  { value: "apart", label: "Apart" },
] as const;

/** A column of statistics that is drawn as a line. */
interface Source {
  id: string;
  label: string;
  column: number;
}

const yDown = computed(() => frame.value?.world.yDown ?? false);
const statePalettes = computed(() =>
  JSON.stringify(
    frame.value?.layers.flatMap(({ palette }) =>
      palette.names.map((name, index) => [name.toLowerCase(), palette.colors[index]]),
    ) ?? [],
  ),
);
// Passing through text keeps a new frame from redrawing the charts.
const stateColors = computed(() => new Map(JSON.parse(statePalettes.value) as [string, number][]));

/** The colour in the view of the state that a statistic is named after, also in the plural. */
function stateColorOf({ id }: Source): number | undefined {
  const name = id.toLowerCase();
  return stateColors.value.get(name) ?? stateColors.value.get(name.slice(0, -1));
}

/** The view's colours if they tell all the lines apart, and otherwise the page's. */
function colorsOf(sources: readonly Source[], all: readonly Source[]): string[] {
  const matched = sources.flatMap((source) => stateColorOf(source) ?? []);
  if (new Set(matched).size === sources.length) return matched.map(legibleColor);
  return sources.map((source) => seriesColor(all.indexOf(source)));
}

function samplesOf(column: number): Series["columns"][number] | undefined {
  return series.value?.columns.find((samples) => samples.column === column);
}

function isCount({ column }: Source): boolean {
  const { min = [], max = [] } = samplesOf(column) ?? {};
  return [...min, ...max].every((value) => Number.isInteger(value ?? 0));
}

function grouped(sources: readonly Source[], grouping: Grouping): Source[][] {
  const states = sources.filter((source) => stateColorOf(source) !== undefined && isCount(source));
  const groupOf = (source: Source): string | number => {
    if (grouping === "together") return "all";
    if (grouping === "apart" || !isCount(source)) return source.column;
    return states.length > 1 && states.includes(source) ? "states" : "counts";
  };
  const groups = sources.map(groupOf);
  return [...new Set(groups)].map((group) => sources.filter((_, index) => groups[index] === group));
}

function SeriesChart(props: { sources: Source[]; colors: string[]; height: number }): JSX.Element {
  const merged = (series.value?.width ?? 1) > 1;
  const lines = props.sources.map(({ label, column }, index): Line => {
    const samples = samplesOf(column);
    return {
      label,
      color: props.colors[index] ?? "",
      values: samples?.mean ?? [],
      band: merged && samples ? { low: samples.min, high: samples.max } : undefined,
      latest: status.value?.columns[column] ?? NaN,
    };
  });
  return (
    <LineChart
      label={lines.map(({ label }) => label).join(", ")}
      xLabel="tick"
      x={series.value?.ticks ?? []}
      wholeX
      lines={lines}
      height={props.height}
    />
  );
}

function VectorCharts({ stat, column }: { stat: Stat; column: number }): JSX.Element {
  const [x, y] = status.value?.columns.slice(column) ?? [];
  const reach = Math.max(0, ...(samplesOf(column + 2)?.max ?? []).map((value) => value ?? 0));
  const sources = ["x", "y", "magnitude"].map((part, index) => ({
    id: stat.id,
    label: `${stat.label}, ${part}`,
    column: column + index,
  }));
  return (
    <>
      <VectorDial label={stat.label} x={x ?? NaN} y={y ?? NaN} reach={reach} yDown={yDown.value} />
      <SeriesChart sources={sources} colors={[1, 2, 0].map(seriesColor)} height={110} />
    </>
  );
}

function Bins({ stat, column }: { stat: Stat; column: number }): JSX.Element {
  const counts = status.value?.columns.slice(column, column + (stat.bins ?? 0)) ?? [];
  return <Histogram label={stat.label} counts={counts} low={stat.low ?? 0} high={stat.high ?? 1} />;
}

export function Charts({ stats }: { stats: readonly Stat[] }): JSX.Element | null {
  const [grouping, setGrouping] = useState<Grouping>("auto");
  if (stats.length === 0) return null;
  let columns = 0;
  const placed = stats.map((stat) => {
    const column = columns;
    columns += stat.kind === "vector" ? 3 : stat.kind === "histogram" ? (stat.bins ?? 0) : 1;
    return { ...stat, column };
  });
  const scalars = placed.filter(({ kind }) => kind === "scalar");
  const groups = grouped(scalars, grouping);
  const width = series.value?.width ?? 1;
  return (
    <Section title="Charts">
      {scalars.length > 1 && (
        <div>
          <Segmented<Grouping>
            label="Series"
            options={GROUPINGS}
            value={grouping}
            onChange={setGrouping}
          />
        </div>
      )}
      <div class="charts">
        {groups.map((sources) => (
          <SeriesChart
            key={sources.map(({ id }) => id).join()}
            sources={sources}
            colors={colorsOf(sources, scalars)}
            height={groups.length === 1 ? 200 : sources.length > 1 ? 150 : 100}
          />
        ))}
        {placed.map((stat) =>
          stat.kind === "vector" ? (
            <VectorCharts key={stat.id} stat={stat} column={stat.column} />
          ) : (
            stat.kind === "histogram" && <Bins key={stat.id} stat={stat} column={stat.column} />
          ),
        )}
      </div>
      {width > 1 && (
        <p class="muted">
          Each point is the mean of {formatNumber(width)} ticks, shaded from least to greatest.
        </p>
      )}
    </Section>
  );
}
