// How large and how opaque to draw things, so that a few stand out and a crowd stays readable.
// Lengths are in CSS pixels.
import type { Camera, Point } from "./camera";
import { type Agents, cellSize, type Edges, type Frame } from "./frame";

const SAMPLES = 2000;
const PATCH = 24;
const LEAST_RADIUS = 0.6;
const GREATEST_RADIUS = 7;
const GREATEST_RADIUS_ON_CELLS = 30;

function pointAt(camera: Camera, positions: Float32Array, index: number): Point {
  return camera.toScreen(positions[2 * index] ?? NaN, positions[2 * index + 1] ?? NaN);
}

/** The distance between agents where most of them are, from how many share a patch with each. */
function spacing(layers: readonly Agents[], camera: Camera): number {
  const total = layers.reduce((sum, { dots }) => sum + (dots?.count ?? 0), 0);
  const stride = Math.ceil(total / (4 * SAMPLES));
  const patches = new Map<number, number>();
  let [placed, companions] = [0, 0];
  for (const { dots } of layers)
    for (let i = 0; dots && i < dots.count; i += stride) {
      const [x, y] = pointAt(camera, dots.positions, i);
      const patch = Math.floor(x / PATCH) + 4096 * Math.floor(y / PATCH);
      const others = patches.get(patch) ?? 0;
      patches.set(patch, others + 1);
      companions += 2 * others * stride;
      placed++;
    }
  return companions > 0 ? PATCH * Math.sqrt(placed / companions) : Infinity;
}

/** The radius of agents that do not stand on cells. */
function freeRadius(layers: readonly Agents[], camera: Camera): number {
  if (layers.some(({ pixels }) => pixels)) return LEAST_RADIUS;
  const apart = spacing(layers, camera);
  return Math.max(LEAST_RADIUS, Math.min(0.3 * apart, 0.7 * Math.sqrt(apart), GREATEST_RADIUS));
}

/** Agents fill most of their cell. Later populations are smaller, so all show where they meet. */
function radiusOnCells(frame: Frame, nth: number, camera: Camera): number {
  const grid = frame.layers.find((layer) => layer.kind === "grid");
  const cell = grid ? cellSize(grid, frame.world)[0] * camera.pose.scale : 0;
  return Math.max(1.1, Math.min(0.36 * cell, GREATEST_RADIUS_ON_CELLS) / (1 + 0.3 * nth));
}

/** The radius of each population's agents, in order of drawing. */
export function radiiOf(frame: Frame, camera: Camera): Map<Agents, number> {
  const layers = frame.layers.filter((layer) => layer.kind === "agents");
  const free = freeRadius(
    layers.filter(({ onCells }) => !onCells),
    camera,
  );
  return new Map(
    layers.map((layer, nth) => [layer, layer.onCells ? radiusOnCells(frame, nth, camera) : free]),
  );
}

function lengthInView(from: Point, to: Point, { size }: Camera): number {
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1] as const) {
    const way = to[axis] - from[axis] || 1e-9;
    const near = -from[axis] / way;
    const far = ((axis === 0 ? size.width : size.height) - from[axis]) / way;
    enter = Math.max(enter, Math.min(near, far));
    leave = Math.min(leave, Math.max(near, far));
  }
  const length = (leave - enter) * Math.hypot(to[0] - from[0], to[1] - from[1]);
  return length > 0 ? length : 0;
}

/** Both fall as edges cover the view more times over, so that nodes show against a tangle. */
export function edgeInk(
  { lines, positions, count }: Edges,
  width: number,
  camera: Camera,
): { opacity: number; brightness: number } {
  const stride = Math.ceil(count / SAMPLES);
  let length = 0;
  for (let edge = 0; lines && edge < count; edge += stride) {
    const from = pointAt(camera, positions, lines.ends[2 * edge] ?? 0);
    const to = pointAt(camera, positions, lines.ends[2 * edge + 1] ?? 0);
    length += stride * lengthInView(from, to, camera);
  }
  const overdraw = (length * width) / (camera.size.width * camera.size.height);
  return {
    opacity: Math.max(0.08, 1 / (1 + overdraw)),
    brightness: 0.27 + 0.73 / (1 + overdraw),
  };
}
