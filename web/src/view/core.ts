import type { Rect } from "../protocol";
import type { Frame } from "./frame";

const SAMPLES = 4000;
/** The share of nodes on each side that does not count, and the room that is added instead. */
const [STRAYS, ROOM] = [0.005, 0.12];

function extent(
  positions: Float32Array,
  axis: 0 | 1,
  [least, most]: [number, number],
): [number, number] {
  const stride = 2 * Math.ceil(positions.length / (2 * SAMPLES));
  const sample: number[] = [];
  for (let i: number = axis; i < positions.length; i += stride) sample.push(positions[i] ?? NaN);
  const sorted = Float32Array.from(sample.filter(Number.isFinite)).sort();
  const skipped = Math.floor(STRAYS * sorted.length);
  const [low = least, high = most] = [sorted[skipped], sorted.at(-1 - skipped)];
  const room = ROOM * (high - low);
  return skipped > 0 && room > 0
    ? [Math.max(least, low - room), Math.min(most, high + room)]
    : [least, most];
}

/** A frame's bounds without the few nodes that a contracting layout has left far behind. */
export function coreBounds({ bounds, layers }: Frame): Rect {
  const positions = layers.find((layer) => layer.kind === "edges")?.positions;
  if (!positions || layers.some(({ kind }) => kind === "grid")) return bounds;
  const [left, right] = extent(positions, 0, [bounds[0], bounds[2]]);
  const [low, high] = extent(positions, 1, [bounds[1], bounds[3]]);
  return [left, low, right, high];
}
