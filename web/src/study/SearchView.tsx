import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { HeatMap } from "../charts/HeatMap";
import { type Line, LineChart } from "../charts/LineChart";
import { seriesColor } from "../charts/palette";
import { Button } from "../ui/Button";
import { type Fact, Facts, Section } from "../ui/containers";
import { formatNumber, formatRounded } from "../ui/format";
import { theme } from "../ui/theme";
import { useAnswer } from "./answers";
import { partLabel, partMark } from "./labels";
import { openRun } from "./opening";
import { Empty, ViewFrame } from "./parts";
import type { Search } from "./protocol";
import { showRuns, type ViewProps } from "./store";

function Progress({ search }: { search: Search }): JSX.Element {
  const { trials, pattern, stride } = search;
  const { x, lines } = useMemo(() => {
    const best: Line = {
      label: pattern ? "Cells filled" : "Best so far",
      color: seriesColor(0),
      values: trials.map(([, , best]) => best),
      look: "steps",
    };
    const tried: Line = {
      label: stride > 1 ? `The best of each ${formatNumber(stride)} points` : "Each point",
      color: seriesColor(7),
      values: trials.map(([, objective]) => objective),
      look: "scatter",
    };
    return { x: trials.map(([count]) => count), lines: pattern ? [best] : [tried, best] };
  }, [search, theme.value]);
  return (
    <LineChart label="Progress" xLabel="points tried" x={x} wholeX lines={lines} large={!pattern} />
  );
}

function Pattern({ pattern }: { pattern: NonNullable<Search["pattern"]> }): JSX.Element {
  const { x, y } = pattern;
  const cells = useMemo(() => pattern.cells.map((c) => ({ ...c, value: c.points })), [pattern]);
  return (
    <HeatMap
      label="Points in each cell"
      x={{ name: x.name, marks: x.parts.map(partMark) }}
      y={{ name: y.name, marks: y.parts.map(partMark) }}
      cells={cells}
      describe={(cell) => [
        [x.name, partLabel(x.parts[cell.x])],
        [y.name, partLabel(y.parts[cell.y])],
        ["Points", formatNumber(cell.points)],
      ]}
      onChoose={({ point }) => showRuns(point)}
    />
  );
}

function Best({ study, outline, search: { best } }: ViewProps & { search: Search }): JSX.Element {
  if (!best) return <p class="muted">No point has an objective yet.</p>;
  const facts: Fact[] = [
    ...outline.factors.map(({ name }, index): Fact => [name, best.levels[index]]),
    ["Objective", formatNumber(best.objective)],
  ];
  if (best.confirmed !== null)
    facts.push(
      ["On fresh seeds", formatNumber(best.confirmed)],
      ["Standard error", formatRounded(best.error ?? NaN)],
    );
  return (
    <>
      <Facts facts={facts} />
      <div class="row even">
        <Button label="Show runs" onClick={() => showRuns(best.point)} />
        <Button label="Open a run" icon="play" onClick={() => void openRun(study, best.point, 0)} />
      </div>
    </>
  );
}

export function SearchView(props: ViewProps): JSX.Element {
  const asked = useAnswer("study.search", { study: props.study }, props.version);
  const search = asked.answer;
  if (!search) return <ViewFrame title="Search" of={asked} />;
  const { pattern, trials } = search;
  const filled = formatNumber(trials.at(-1)?.[2] ?? 0);
  return (
    <ViewFrame
      title={
        pattern
          ? `${filled} of ${formatNumber(pattern.size)} cells filled`
          : `${search.maximizes ? "Maximizing" : "Minimizing"} ${search.measure}`
      }
      note={
        pattern
          ? "The colour is the number of points. A click or Enter lists the runs of a cell's first."
          : `By the method "${search.method}".`
      }
      of={asked}
      options={
        <Section title={pattern ? "Progress" : "Best point"}>
          {pattern ? <Progress search={search} /> : <Best {...props} search={search} />}
        </Section>
      }
    >
      {trials.length === 0 && <Empty>The first batch is not done yet.</Empty>}
      {trials.length > 0 &&
        (pattern ? <Pattern pattern={pattern} /> : <Progress search={search} />)}
    </ViewFrame>
  );
}
