// Turns a binary message (docs/app-protocol.md) into arrays that are ready to draw.
import type * as wire from "../protocol";

/** Bytes of red, green, blue and straight alpha. */
export type Colors = Uint8Array;

export interface Pixels {
  width: number;
  height: number;
  colors: Colors;
  /** What they cover. Of hexagons, as if they were bricks and no row were shifted. */
  rect: wire.Rect;
  shape: "blurred" | "squares" | "hexagons";
  /** Of hexagons: whether the first row is one of those that are shifted right. */
  startsOdd?: boolean;
}

export interface Points {
  count: number;
  positions: Float32Array;
  colors: Colors;
}

export interface Lines {
  /** Two indices into the nodes for each. */
  ends: Uint32Array;
  colors: Colors;
}

export type Grid = wire.GridLayer & { pixels?: Pixels };
export type Agents = wire.AgentLayer & { pixels?: Pixels; dots?: Points };
export type Edges = wire.EdgeLayer & { positions: Float32Array; lines?: Lines };
export type Layer = Grid | Agents | Edges | wire.CohortLayer;
export type Frame = Omit<wire.FrameHeader, "layers"> & { layers: Layer[] };

function paint(body: ArrayBuffer, at: wire.Offset, count: number, palette: wire.Palette): Colors {
  const bytes = new DataView(new ArrayBuffer(4 * 256));
  palette.colors.slice(0, 256).forEach((rgba, index) => bytes.setUint32(4 * index, rgba));
  const table = new Uint32Array(bytes.buffer);
  const indices = new Uint8Array(body, at, count);
  const colors = new Uint32Array(count);
  for (let i = 0; i < count; i++) colors[i] = table[indices[i] ?? 0] ?? 0;
  return new Uint8Array(colors.buffer);
}

function imagePixels(body: ArrayBuffer, image: wire.Image | undefined): Pixels | undefined {
  if (!image) return undefined;
  const colors = new Uint8Array(body, image.rgba, 4 * image.width * image.height);
  return { ...image, colors, shape: "blurred" };
}

/** A cell's width and the distance between rows, in world units. */
export function cellSize(grid: wire.GridLayer, world: Frame["world"]): [number, number] {
  const { columns, rows, hexagons } = grid;
  return [
    world.width / (columns + (hexagons && rows > 1 ? 1 / 2 : 0)),
    world.height / (rows + (hexagons ? 1 / 3 : 0)),
  ];
}

function gridPixels(
  body: ArrayBuffer,
  grid: wire.GridLayer,
  world: Frame["world"],
): Pixels | undefined {
  if (!grid.cells) return imagePixels(body, grid.image);
  const { column, row, width, height } = grid.cells;
  const [across, down] = cellSize(grid, world);
  const top = row + (grid.hexagons ? 1 / 6 : 0);
  return {
    width,
    height,
    colors: paint(body, grid.cells.colors, width * height, grid.palette),
    rect: [column * across, top * down, (column + width) * across, (top + height) * down],
    shape: grid.hexagons ? "hexagons" : "squares",
    startsOdd: row % 2 === 1,
  };
}

function agentDots(body: ArrayBuffer, { points, palette }: wire.AgentLayer): Points | undefined {
  return (
    points && {
      count: points.count,
      positions: new Float32Array(body, points.positions, 2 * points.count),
      colors: paint(body, points.colors, points.count, palette),
    }
  );
}

/** Reads a connection's frames, all of them and in order, since edges come only when they change. */
export class FrameReader {
  private readonly lines = new Map<string, Lines>();

  read(message: ArrayBuffer): Frame {
    const length = new DataView(message).getUint32(0, true);
    const text = new TextDecoder().decode(new Uint8Array(message, 4, length));
    const header = JSON.parse(text) as wire.FrameHeader;
    const body = message.slice(4 + length);
    const layers = header.layers.map((layer): Layer => {
      switch (layer.kind) {
        case "grid":
          return { ...layer, pixels: gridPixels(body, layer, header.world) };
        case "agents":
          return { ...layer, pixels: imagePixels(body, layer.image), dots: agentDots(body, layer) };
        case "edges":
          return this.readEdges(body, layer);
        case "cohorts":
          return layer;
      }
    });
    return { ...header, layers };
  }

  private readEdges(body: ArrayBuffer, layer: wire.EdgeLayer): Edges {
    if (layer.edges)
      this.lines.set(layer.id, {
        ends: new Uint32Array(body, layer.edges.ends, 2 * layer.count),
        colors: paint(body, layer.edges.colors, layer.count, layer.palette),
      });
    const positions = new Float32Array(body, layer.nodes, 2 * layer.nodeCount);
    return { ...layer, positions, lines: layer.count > 0 ? this.lines.get(layer.id) : undefined };
  }
}
