import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Line, LineChart, type Values } from "../charts/LineChart";
import { seriesColor } from "../charts/palette";
import { Button } from "../ui/Button";
import { Section } from "../ui/containers";
import { formatNumber } from "../ui/format";
import { theme } from "../ui/theme";
import { useAnswer } from "./answers";
import { levelLabel, pointLabel } from "./labels";
import { Empty, HeldFields, Pager, Pick, ViewFrame } from "./parts";
import type { Band, Outline, Point } from "./protocol";
import { choices, choose, type ViewProps } from "./store";

const MOST_POINTS = 8;
const FIRST_POINTS = 4;
/** That the server takes for a band. */
const MOST_RUNS = 1000;

/** The columns of a Band. */
const KINDS = [
  { name: "Mean and its 95% interval", line: 2, low: 3, high: 4 },
  { name: "Median and the middle 50% of runs", line: 7, low: 6, high: 8 },
  { name: "Median and the middle 90% of runs", line: 7, low: 5, high: 9 },
] as const;

function spreadOver(points: readonly Point[]): Point[] {
  const count = Math.min(FIRST_POINTS, points.length);
  const step = (points.length - 1) / Math.max(1, count - 1);
  return Array.from({ length: count }, (_, index) => points[Math.round(index * step)] ?? []).flat();
}

interface ListProps {
  outline: Outline;
  rows: readonly Point[];
  chosen: readonly Point[];
}

function PointList({ outline, rows, chosen }: ListProps): JSX.Element {
  const toggle = (row: Point, wanted: boolean): void =>
    choose({ points: wanted ? [...chosen, row] : chosen.filter((p) => p.point !== row.point) });
  return (
    <>
      <p class="muted">{outline.factors.map(({ name }) => name).join(" · ")}</p>
      <ul class="points">
        {rows.map((row) => {
          const place = chosen.findIndex(({ point }) => point === row.point);
          return (
            <li key={row.point}>
              <label>
                <input
                  type="checkbox"
                  aria-label={pointLabel(outline.factors, row)}
                  style={{ accentColor: place < 0 ? undefined : seriesColor(place) }}
                  checked={place >= 0}
                  disabled={place < 0 && chosen.length >= MOST_POINTS}
                  onChange={(event) => toggle(row, event.currentTarget.checked)}
                />
                {row.levels.map(levelLabel).join(" · ") || "The scenario"}
              </label>
            </li>
          );
        })}
      </ul>
    </>
  );
}

function column(bands: readonly Band[], ticks: readonly number[], index: number): Values {
  const byTick = new Map(bands.map((band) => [band[0], band[index]]));
  return ticks.map((tick) => byTick.get(tick) ?? null);
}

function noteOn(points: readonly Band[][], kind: string, stride: number): string {
  const counts = points.flat().map(([, runs]) => runs);
  const most = Math.max(0, ...counts);
  if (most === 0) return "";
  const upTo = counts.some((runs) => runs < most) ? "up to " : "";
  const first = most === MOST_RUNS ? "the first " : "";
  const thins = points.some((bands) => bands.some(([, runs]) => runs !== bands[0]?.[1]));
  return [
    most === 1
      ? "One run a point."
      : `${kind}, over ${upTo}${first}${formatNumber(most)} runs a point.`,
    thins ? " A run that has ended, or lacks the value, is left out of a tick." : "",
    stride > 1 ? ` One sample in ${formatNumber(stride)} is drawn.` : "",
  ].join("");
}

export function SeriesView({ study, outline, version }: ViewProps): JSX.Element {
  const { series = 0, band = 0, filter = [], points } = choices.value;
  const [page, setPage] = useState(0);
  const listed = useAnswer("study.points", { study, held: filter, page }, version);
  const { rows = [], more = false } = listed.answer ?? {};
  const chosen = points ?? spreadOver(rows);
  const names = chosen.map(({ point }) => point);
  const asked = useAnswer("study.bands", { study, series, points: names }, version);
  const kind = KINDS[band] ?? KINDS[0];
  const { points: found = [], stride = 1 } = asked.answer ?? {};

  const { ticks, lines } = useMemo(() => {
    const all = new Set(found.flatMap(({ bands }) => bands.map(([tick]) => tick)));
    const ticks = [...all].sort((a, b) => a - b);
    const lines = chosen.flatMap((point, index): Line[] => {
      const bands = found.find((entry) => entry.point === point.point)?.bands;
      if (!bands) return [];
      const band = { low: column(bands, ticks, kind.low), high: column(bands, ticks, kind.high) };
      const label = pointLabel(outline.factors, point);
      const values = column(bands, ticks, kind.line);
      return [{ label, color: seriesColor(index), values, band }];
    });
    return { ticks, lines };
  }, [asked.answer, kind, names.join(), theme.value]);

  const canFilter =
    outline.factors.length > 1 &&
    !outline.isSearch &&
    outline.factors.some(({ levels }) => levels.length > 1);
  const options = (
    <>
      <Section title="Series">
        <Pick
          label="Statistic"
          choices={outline.series}
          value={series}
          onChange={(series) => choose({ series })}
        />
        <Pick
          label="Line and band"
          choices={KINDS.map(({ name }) => name)}
          value={band}
          onChange={(band) => choose({ band })}
        />
      </Section>
      <Section title="Points">
        {canFilter && (
          <details class="aside-note">
            <summary>{filter.some(Boolean) ? "The list is filtered" : "Filter the list"}</summary>
            <div class="stack">
              <HeldFields
                factors={outline.factors}
                held={filter}
                any="Any"
                onChange={(filter) => {
                  setPage(0);
                  choose({ filter });
                }}
              />
            </div>
          </details>
        )}
        <PointList outline={outline} rows={rows} chosen={chosen} />
        {(more || page > 0) && (
          <Pager
            page={page}
            shown={rows.length}
            more={more}
            onChange={(next) => {
              choose({ points: chosen });
              setPage(next);
            }}
          />
        )}
      </Section>
    </>
  );
  const clear = <Button label="Clear points" onClick={() => choose({ points: [] })} />;
  return (
    <ViewFrame
      title={`${outline.series[series] ?? ""} by tick`}
      note={noteOn(
        found.map(({ bands }) => bands),
        kind.name,
        stride,
      )}
      of={listed.error || listed.waiting ? listed : asked}
      options={options}
      tools={chosen.length > 0 && clear}
    >
      {lines.length > 0 ? (
        <LineChart label="Series" xLabel="tick" x={ticks} wholeX lines={lines} large />
      ) : (
        listed.answer &&
        !asked.waiting && (
          <Empty>
            {rows.length > 0
              ? `Choose up to ${MOST_POINTS} points from the list.`
              : outline.isSearch
                ? "A search keeps series only for the runs that confirm its result."
                : "No such point has a series yet."}
          </Empty>
        )
      )}
    </ViewFrame>
  );
}
