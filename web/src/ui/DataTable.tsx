import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Column<Row> {
  title: string;
  numeric?: boolean;
  /** What the column is sorted by. Text that is a number sorts as one. */
  order?: (row: Row) => number | string;
  cell: (row: Row) => ComponentChildren;
}

interface Props<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
}

export interface Sort {
  column: number;
  sign: number;
}

interface SortedProps<Row, Own extends Column<Row>> extends Props<Row> {
  columns: readonly Own[];
  sort: Sort;
  canSort: (column: Own) => boolean;
  onSort: (sort: Sort) => void;
  /** Of several. Another page, or another order, is shown from its top. */
  page?: number;
}

function compare(a: number | string, b: number | string): number {
  const difference = Number(a) - Number(b);
  return Number.isNaN(difference) ? String(a).localeCompare(String(b)) : difference;
}

/** A scrolling table that a click on a heading sorts. */
export function DataTable<Row>({ label, columns, rows }: Props<Row>): JSX.Element {
  const [sort, setSort] = useState({ column: -1, sign: 1 });
  const order = columns[sort.column]?.order;
  const sorted = order ? [...rows].sort((a, b) => sort.sign * compare(order(a), order(b))) : rows;
  return (
    <Table
      label={label}
      columns={columns}
      rows={sorted}
      sort={sort}
      canSort={(column) => column.order !== undefined}
      onSort={setSort}
    />
  );
}

/** The same, of rows that are sorted elsewhere. */
export function Table<Row, Own extends Column<Row>>(props: SortedProps<Row, Own>): JSX.Element {
  const { label, columns, rows, sort, canSort, onSort, page } = props;
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [page, sort.column, sort.sign]);
  const direction = sort.sign > 0 ? "ascending" : "descending";
  return (
    <div ref={scroller} class="data-table" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((own, column) => (
              <th
                key={column}
                scope="col"
                class={own.numeric ? "numeric" : ""}
                aria-sort={column === sort.column ? direction : undefined}
              >
                {canSort(own) ? (
                  <button
                    type="button"
                    onClick={() =>
                      onSort({ column, sign: column === sort.column ? -sort.sign : 1 })
                    }
                  >
                    {own.title}
                  </button>
                ) : (
                  own.title
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ numeric, cell }, column) => (
                <td key={column} class={numeric ? "numeric" : ""}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
