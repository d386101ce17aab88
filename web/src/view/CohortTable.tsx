import type { JSX } from "preact";
import { legibleColor } from "../charts/palette";
import type { CohortLayer } from "../protocol";
import { Meter, Swatch } from "../ui/containers";
import { type Column, DataTable } from "../ui/DataTable";
import { formatNumber } from "../ui/format";
import { cssColor } from "./colors";

type Row = CohortLayer["rows"][number];

export function CohortTable({ layer }: { layer: CohortLayer }): JSX.Element {
  const { id, lanes, rows, total, palette } = layer;
  const count = (row: Row): number => Number(row.values[0]);
  const colorOf = (row: Row): string => cssColor(palette.colors[row.color]);
  const largest = Math.max(1, ...rows.map(count));
  const laneColumn = (title: string, lane: number): Column<Row> => {
    const colored = title === palette.lane;
    return {
      title,
      numeric: !colored,
      order: (row) => (colored ? row.color : (row.values[lane] ?? "")),
      cell: (row) => (
        <>
          {colored && <Swatch color={colorOf(row)} />}
          {row.values[lane]}
        </>
      ),
    };
  };
  const columns: Column<Row>[] = [
    ...lanes.map(laneColumn).slice(1),
    {
      title: "count",
      numeric: true,
      order: count,
      cell: (row) => BigInt(row.values[0] ?? 0).toLocaleString("en"),
    },
    {
      title: "relative size",
      order: count,
      cell: (row) => (
        <Meter share={count(row) / largest} color={legibleColor(palette.colors[row.color] ?? 0)} />
      ),
    },
  ];
  return (
    <>
      <p>
        <b>{id}</b>{" "}
        <span class="muted">
          {rows.length < total && `the largest ${rows.length} of `}
          {formatNumber(total)} {total === 1 ? "cohort" : "cohorts"}
        </span>
      </p>
      <DataTable label={id} columns={columns} rows={rows} />
    </>
  );
}
