import type { JSX } from "preact";
import { Button } from "../ui/Button";
import { Section } from "../ui/containers";
import { type Column, type Sort, Table } from "../ui/DataTable";
import { CheckField } from "../ui/fields";
import { formatNumber } from "../ui/format";
import { useAnswer } from "./answers";
import { levelLabel } from "./labels";
import { openRun } from "./opening";
import { Empty, Pager, ViewFrame } from "./parts";
import type { Outline, Run, RunOrder } from "./protocol";
import { choices, choose, showRuns, type ViewProps } from "./store";

/** The server sorts, by `by`. */
type RunColumn = Column<Run> & { by?: RunOrder };

function columnsOf(study: number, outline: Outline): RunColumn[] {
  const open = ({ point, replicate }: Run): JSX.Element => (
    <Button label="Open" icon="play" onClick={() => void openRun(study, point, replicate)} />
  );
  const status = ({ status }: Run): JSX.Element => (
    <span class={`status ${status === "ok" ? "" : "bad"}`}>{status.replace("_", " ")}</span>
  );
  const reason: RunColumn = {
    title: "Reason",
    cell: ({ reason }) => <span class="reason">{reason}</span>,
  };
  return [
    { title: "", cell: open },
    { title: "Run", by: {}, cell: (run) => <code>{`${run.point}:${run.replicate}`}</code> },
    ...outline.factors.map(({ name }, factor): RunColumn => {
      const cell = ({ levels }: Run): JSX.Element => (
        <span title={levels[factor]}>{levelLabel(levels[factor] ?? "")}</span>
      );
      return { title: name, numeric: true, by: { factor }, cell };
    }),
    { title: "Status", cell: status },
    ...(outline.failed > 0 ? [reason] : []),
    ...outline.measures.map((title, measure): RunColumn => {
      const cell = ({ measures }: Run): string => formatNumber(measures[measure]);
      return { title, numeric: true, by: { measure }, cell };
    }),
    { title: "Ticks", numeric: true, cell: ({ hash, tick }) => formatNumber(hash ? tick : null) },
    { title: "Seed", numeric: true, cell: ({ seed }) => seed },
    { title: "State hash", cell: ({ hash }) => <code>{hash}</code> },
  ];
}

export function RunsView({ study, outline, version }: ViewProps): JSX.Element {
  const { order = {}, failed = false, point, page = 0 } = choices.value;
  const asked = useAnswer("study.runs", { study, ...order, failed, point, page }, version);
  const { rows = [], more = false } = asked.answer ?? {};
  const columns = columnsOf(study, outline);
  const sort: Sort = {
    column: columns.findIndex(
      ({ by }) => by && by.factor === order.factor && by.measure === order.measure,
    ),
    sign: order.descending ? -1 : 1,
  };
  const options = (
    <Section title="Runs">
      <CheckField
        label="Only those that failed"
        value={failed}
        onChange={(to) => showRuns(point, to)}
      />
      {point && <Button label="Show every point" onClick={() => showRuns(undefined, failed)} />}
    </Section>
  );
  const pager = (
    <Pager
      page={page}
      shown={rows.length}
      more={more}
      total={point ? undefined : failed ? outline.failed : outline.done}
      onChange={(page) => choose({ page })}
    />
  );
  return (
    <ViewFrame
      title={`${failed ? "Failed runs" : "Runs"}${point ? ` of point ${point}` : ""}`}
      note="Open builds a run in the viewer, with its settings, schedule and seed."
      of={asked}
      options={options}
      tools={pager}
    >
      {rows.length > 0 ? (
        <Table
          label="Runs"
          columns={columns}
          rows={rows}
          sort={sort}
          page={page}
          canSort={({ by }) => by !== undefined}
          onSort={({ column, sign }) =>
            choose({ order: { ...columns[column]?.by, descending: sign < 0 }, page: 0 })
          }
        />
      ) : (
        asked.answer && <Empty>There are no such runs.</Empty>
      )}
    </ViewFrame>
  );
}
