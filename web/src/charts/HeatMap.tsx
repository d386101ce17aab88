import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Fact } from "../ui/containers";
import { formatNumber } from "../ui/format";
import { useSize } from "../ui/size";
import { RAMP, rampColor } from "./palette";

interface Cell {
  /** From the left, and from the bottom. */
  x: number;
  y: number;
  value: number | null;
}

interface Side {
  name: string;
  /** One for each column or row. */
  marks: readonly string[];
}

interface Props<Own extends Cell> {
  label: string;
  x: Side;
  y: Side;
  cells: readonly Own[];
  describe: (cell: Own) => readonly Fact[];
  onChoose: (cell: Own) => void;
}

const MOVES: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const [CHARACTER_WIDTH, LINE_HEIGHT] = [7, 22];

const percent = (share: number): string => `${100 * share}%`;
const clamp = (value: number, count: number): number => Math.max(0, Math.min(count - 1, value));

/** As many of the marks as have `room` each. */
function Marks(props: {
  side: Side;
  from: "left" | "bottom";
  length: number;
  room: number;
}): JSX.Element {
  const { marks } = props.side;
  const every = Math.ceil((props.room * marks.length) / Math.max(1, props.length));
  return (
    <div class={`marks from-${props.from}`} aria-hidden="true">
      {marks.map(
        (mark, index) =>
          index % every === 0 && (
            <span key={index} style={{ [props.from]: percent((index + 0.5) / marks.length) }}>
              {mark}
            </span>
          ),
      )}
    </div>
  );
}

/** A grid of coloured cells. The pointer or the arrow keys choose the one that is described. */
export function HeatMap<Own extends Cell>(props: Props<Own>): JSX.Element {
  const { label, x, y, cells, describe, onChoose } = props;
  const [columns, rows] = [x.marks.length, y.marks.length];
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [at, setAt] = useState<readonly [number, number]>();
  const [low, high] = useMemo(() => {
    const values = cells.flatMap(({ value }) => value ?? []);
    return values.length > 0 ? [Math.min(...values), Math.max(...values)] : [NaN, NaN];
  }, [cells]);

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.clearRect(0, 0, columns, rows);
    for (const { x, y, value } of cells) {
      if (value === null) continue;
      pen.fillStyle = rampColor(high > low ? (value - low) / (high - low) : 0.5);
      pen.fillRect(x, rows - 1 - y, 1, 1);
    }
  }, [cells, columns, rows]);

  const cellAt = (place: typeof at): Own | undefined =>
    cells.find((cell) => cell.x === place?.[0] && cell.y === place[1]);
  const under = ({ offsetX, offsetY }: MouseEvent): typeof at => [
    clamp(Math.floor((offsetX / size.width) * columns), columns),
    clamp(Math.floor((1 - offsetY / size.height) * rows), rows),
  ];
  const chooseAt = (place: typeof at): void => {
    const cell = cellAt(place);
    if (cell) onChoose(cell);
  };
  const press = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (event.key === "Enter") chooseAt(at);
    if (!move) return;
    event.preventDefault();
    const [column, row] = at ?? [0, 0];
    setAt([clamp(column + move[0], columns), clamp(row + move[1], rows)]);
  };
  const widest = ({ marks }: Side): number =>
    CHARACTER_WIDTH * Math.min(24, Math.max(...marks.map(({ length }) => length)));
  const current = cellAt(at);
  return (
    <figure class="heat-map" aria-label={label} style={{ "--marks": `${widest(y) + 8}px` }}>
      <span class="y-name">{y.name}</span>
      <Marks side={y} from="bottom" length={size.height} room={LINE_HEIGHT} />
      <div class="cells">
        <canvas
          ref={canvas}
          width={columns}
          height={rows}
          tabIndex={0}
          role="application"
          aria-label={`Map of ${label}. The arrow keys move between cells, and Enter chooses one.`}
          onPointerMove={(event) => setAt(under(event))}
          onClick={(event) => chooseAt(under(event))}
          onFocus={() => setAt(at ?? [0, 0])}
          onKeyDown={press}
        />
        {at && at[0] < columns && at[1] < rows && (
          <span
            class="cursor"
            style={{
              left: percent(at[0] / columns),
              bottom: percent(at[1] / rows),
              width: percent(1 / columns),
              height: percent(1 / rows),
            }}
          />
        )}
      </div>
      <div class="ramp" aria-label="Colour scale">
        <span class="bar" style={{ background: `linear-gradient(to top, ${RAMP.join()})` }} />
        <span>{formatNumber(high)}</span>
        <span>{formatNumber((low + high) / 2)}</span>
        <span>{formatNumber(low)}</span>
      </div>
      <Marks side={x} from="left" length={size.width} room={widest(x) + 16} />
      <span class="x-name">{x.name}</span>
      <figcaption role="status" aria-label="Cell">
        {current ? (
          describe(current).map(([name, value], index) => (
            <span key={index}>
              <span class="muted">{name}</span> <b>{value}</b>{" "}
            </span>
          ))
        ) : (
          <span class="muted">{at ? "This cell is empty." : "Point at a cell to read it."}</span>
        )}
      </figcaption>
    </figure>
  );
}
