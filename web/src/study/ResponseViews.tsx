// A measure against one factor as curves, or against two as a map.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { HeatMap } from "../charts/HeatMap";
import { type Line, LineChart, type Values } from "../charts/LineChart";
import { seriesColor } from "../charts/palette";
import { Button } from "../ui/Button";
import { Section } from "../ui/containers";
import { type Column, DataTable } from "../ui/DataTable";
import { formatNumber, formatRange } from "../ui/format";
import { theme } from "../ui/theme";
import { useAnswer } from "./answers";
import { partLabel, partMark, runsLabel } from "./labels";
import { Empty, HeldFields, Pick, ViewFrame } from "./parts";
import type { Held, Outline, Response, ResponseCell } from "./protocol";
import { choices, choose, showRuns, type ViewProps } from "./store";

/** A grid is cut through its first point. Few points of any other design share a level. */
function heldLevels(outline: Outline): Held {
  return choices.value.held ?? outline.factors.map(({ first }) => (outline.isGrid ? first : null));
}

function noteOn(response: Response | undefined, what: string): string {
  if (!response?.cells.length) return "";
  return response.cells.some(({ points }) => points > 1)
    ? `${what} Where several points are pooled, each counts once, by its own mean.`
    : what;
}

interface OptionsProps {
  outline: Outline;
  x: number;
  /** The second factor's drop-down, and the factor. */
  children: JSX.Element | false;
  second: number;
}

function Options({ outline, x, second, children }: OptionsProps): JSX.Element {
  const { factors, measures } = outline;
  const canHold = factors.some(({ levels }, at) => at !== x && at !== second && levels.length > 1);
  return (
    <>
      <Section title="Axes">
        <Pick
          label="Measure"
          choices={measures}
          value={choices.value.measure ?? 0}
          onChange={(measure) => choose({ measure })}
        />
        <Pick
          label="Across"
          choices={factors.map(({ name }) => name)}
          value={x}
          onChange={(x) => choose({ x })}
        />
        {children}
      </Section>
      {canHold && (
        <Section title="Other factors">
          <HeldFields
            factors={factors}
            held={heldLevels(outline)}
            except={[x, second]}
            any="All, pooled"
            onChange={(held) => choose({ held })}
          />
        </Section>
      )}
    </>
  );
}

function Curves({ response }: { response: Response }): JSX.Element {
  const { x, y, cells, measure } = response;
  const { places, marks, lines } = useMemo(() => {
    const used = x.parts.flatMap((part, at) =>
      cells.some((cell) => cell.x === at) ? [{ part, at }] : [],
    );
    const lines = (y?.parts ?? [undefined]).flatMap((part, row): Line[] => {
      const own = new Map(cells.filter((cell) => cell.y === row).map((cell) => [cell.x, cell]));
      const pick = (key: "mean" | "low" | "high"): Values =>
        used.map(({ at }) => own.get(at)?.[key] ?? null);
      const label = y ? `${y.name} = ${partLabel(part)}` : measure;
      const band = { low: pick("low"), high: pick("high") };
      return own.size > 0 ? [{ label, color: seriesColor(row), values: pick("mean"), band }] : [];
    });
    const inWords = x.scale === "words";
    const places = used.map(({ part }, index) => (inWords ? index : (part.middle ?? 0)));
    return { places, marks: inWords ? used.map(({ part }) => partMark(part)) : undefined, lines };
  }, [response, theme.value]);
  return (
    <LineChart
      label="Response"
      xLabel={x.name}
      x={places}
      xWords={marks}
      logX={x.scale === "log"}
      lines={lines}
      dots
      large
    />
  );
}

function Means({ response: { x, y, cells } }: { response: Response }): JSX.Element {
  const axes = (
    [
      ["x", x],
      ["y", y],
    ] as const
  ).flatMap(([key, axis]): Column<ResponseCell>[] =>
    axis
      ? [{ title: axis.name, order: (c) => c[key], cell: (c) => partLabel(axis.parts[c[key]]) }]
      : [],
  );
  const columns: Column<ResponseCell>[] = [
    ...axes,
    {
      title: "Mean",
      numeric: true,
      order: ({ mean }) => mean ?? -Infinity,
      cell: ({ mean }) => formatNumber(mean),
    },
    { title: "95% interval", numeric: true, cell: ({ low, high }) => formatRange(low, high) },
    {
      title: "Points",
      numeric: true,
      order: ({ points }) => points,
      cell: ({ points }) => formatNumber(points),
    },
    { title: "Runs", numeric: true, order: ({ values }) => values, cell: runsLabel },
    {
      title: "",
      numeric: true,
      cell: ({ points, point }) =>
        points === 1 && <Button label="Show runs" look="quiet" onClick={() => showRuns(point)} />,
    },
  ];
  return <DataTable label="Means" columns={columns} rows={cells} />;
}

const NOTHING = "No runs are stored at these levels yet.";

export function ResponseView({ study, outline, version }: ViewProps): JSX.Element {
  const { measure = 0, x = 0, lines } = choices.value;
  const few = outline.factors.findIndex(
    ({ levels }, at) => at !== x && levels.length > 1 && levels.length <= 6,
  );
  const y = (lines === x ? undefined : lines) ?? (outline.isGrid ? few : -1);
  const question = { study, measure, x, y: y < 0 ? undefined : y, held: heldLevels(outline) };
  const asked = useAnswer("study.response", question, version);
  const { answer } = asked;
  const others = outline.factors.flatMap(({ name }, at) => (at === x ? [] : [{ name, at }]));
  const options = (
    <Options outline={outline} x={x} second={y}>
      {others.length > 0 && (
        <Pick
          label="A line for each"
          choices={["None", ...others.map(({ name }) => name)]}
          value={others.findIndex(({ at }) => at === y) + 1}
          onChange={(index) => choose({ lines: others[index - 1]?.at ?? -1 })}
        />
      )}
    </Options>
  );
  return (
    <ViewFrame
      title={answer ? `${answer.measure} by ${answer.x.name}` : "Response"}
      note={noteOn(answer, "Means, with their 95% intervals.")}
      of={asked}
      options={options}
    >
      {answer?.cells.length === 0 && <Empty>{NOTHING}</Empty>}
      {answer?.cells[0] && (
        <>
          <Curves key={`${answer.x.name} by ${answer.y?.name ?? ""}`} response={answer} />
          <Means key={answer.y?.name} response={answer} />
        </>
      )}
    </ViewFrame>
  );
}

export function MapView({ study, outline, version }: ViewProps): JSX.Element {
  const { measure = 0, x = 0, y: wanted = 1 } = choices.value;
  const y = wanted === x ? Number(x === 0) : wanted;
  const question = { study, measure, x, y, held: heldLevels(outline), map: true };
  const asked = useAnswer("study.response", question, version);
  const { answer } = asked;
  const cells = useMemo(
    () => answer?.cells.map((cell) => ({ ...cell, value: cell.mean })),
    [answer],
  );
  const options = (
    <Options outline={outline} x={x} second={y}>
      <Pick
        label="Up"
        choices={outline.factors.map(({ name }) => name)}
        value={y}
        onChange={(up) => choose(up === x ? { x: y, y: up } : { y: up })}
      />
    </Options>
  );
  return (
    <ViewFrame
      title={answer?.y ? `${answer.measure} by ${answer.x.name} and ${answer.y.name}` : "Heat map"}
      note={noteOn(answer, "Means. A click or Enter lists the runs of a cell's first point.")}
      of={asked}
      options={options}
    >
      {cells?.length === 0 && <Empty>{NOTHING}</Empty>}
      {answer?.y && cells?.[0] && (
        <HeatMap
          label={answer.measure}
          x={{ name: answer.x.name, marks: answer.x.parts.map(partMark) }}
          y={{ name: answer.y.name, marks: answer.y.parts.map(partMark) }}
          cells={cells}
          describe={(cell) => [
            [answer.x.name, partLabel(answer.x.parts[cell.x])],
            [answer.y?.name, partLabel(answer.y?.parts[cell.y])],
            ["Mean", formatNumber(cell.mean)],
            ["95% interval", formatRange(cell.low, cell.high)],
            ["Runs", runsLabel(cell)],
          ]}
          onChoose={({ point }) => showRuns(point)}
        />
      )}
    </ViewFrame>
  );
}
