// What the page and the server say to each other (docs/app-protocol.md). Types only.
import type { Questions, Run, StudyList } from "./study/protocol";

// ---- Models ----

/** A choice is its label, and a table is its rows. */
export type Value = number | boolean | string | number[][];
export type Device = "cpu" | "gpu" | "opencl";

export interface Param {
  id: string;
  label: string;
  kind: "int" | "real" | "bool" | "choice" | "table";
  default: Value;
  apply: "live" | "reload";
  choices?: string[];
  /** These four belong to int, real and table. A percentage travels as a fraction. */
  min?: number | null;
  max?: number | null;
  step?: number | null;
  percent?: boolean;
}

/** Takes one column, three (x, y, magnitude) or `bins`, in order of declaration. */
export interface Stat {
  id: string;
  label: string;
  kind: "scalar" | "vector" | "histogram";
  bins?: number;
  low?: number;
  high?: number;
}

export interface Model {
  model: string;
  title: string;
  description: string;
  params: Param[];
  actions: { id: string; label: string }[];
  stats: Stat[];
}

// ---- From the page ----

export interface Pacing {
  /** Ticks a second, or null for unlimited. */
  rate: number | null;
  layout: boolean;
  layoutWhilePaused: boolean;
  /** For each frame, from 0.1 to 1000. */
  layoutBudgetMs: number;
}

/** [least x, least y, greatest x, greatest y], in world units. */
export type Rect = [number, number, number, number];

export type Command =
  /** Tick 0, paused. What is left out stays as it was. `defaults` forgets the page's edits. */
  | { type: "build"; model?: string; seed?: string; device?: Device; defaults?: boolean }
  | { type: "set"; id: string; value: Value }
  | { type: "act"; id: string }
  /** `until` makes it a run to that tick. */
  | { type: "play"; until?: number }
  | { type: "pause" }
  | { type: "step" }
  | ({ type: "pace" } & Partial<Pacing>)
  /** The nearest agent within `radius` world units, or else the cell there, or else nothing. */
  | { type: "pick"; x: number; y: number; radius: number }
  /** An agent by its id. Without one it clears the selection. */
  | { type: "select"; population?: string; id?: string }
  /** Asks for a Replay message while the run plays. */
  | { type: "replay" }
  /** Asks for one frame of `width` by `height` pixels. Without `rect` it holds everything. */
  | {
      type: "frame";
      width: number;
      height: number;
      rect?: Rect;
      agents?: "auto" | "points" | "density";
      edges?: boolean;
    };

export type Question = { type: keyof Questions };

/** A command with a `ref` gets an Ack. One without gets an Ack only if it is refused. */
export type Request = (Command | Question) & { ref?: number };

// ---- From the server, as text ----

export interface Hello {
  type: "hello";
  version: string;
  /** `name` is what "build" takes. `own` marks the user's model, which is not a shipped one. */
  models: { name: string; title: string; description: string; own: boolean }[];
}

export interface Ack {
  type: "ack";
  ref: number | null;
  error: string | null;
  /** To a Question. */
  answer?: unknown;
}

export interface Problem {
  /** After "compile", which is any failure to load a model, an earlier run goes on. So it does
   *  after "study", which is the same for a study's run. */
  kind: "compile" | "study" | "build" | "model" | "crash" | "hang";
  message: string;
}

/** Sent whole whenever any of it changes. */
export interface State {
  type: "state";
  /** Rises with each build. The series, the log, the replay and frames belong to one run. */
  run: number;
  /** The chosen entry of Hello.models, or the model of `opened`. */
  name: string;
  /** The run of a study that each build starts from, until a model is chosen. */
  opened: (Run & { study: string }) | null;
  /** Null until a model has loaded. */
  model: Model | null;
  seed: string;
  device: Device;
  /** The kinds that this machine has, as far as is known yet. */
  devices: Device[];
  phase: "building" | "paused" | "playing" | "failed";
  until: number | null;
  problem: Problem | null;
  /** Whole lines for the user: what the input files held, a dropped edit, a stop condition. */
  notice: string;
  /** The values in the run, or the defaults while there is none. */
  params: Record<string, Value>;
  /** Edits that wait for a build. While there are any, a rebuild is due. */
  pending: Record<string, Value>;
  /** Whether the layout has anything to move. */
  hasLayout: boolean;
  pacing: Pacing;
}

/** About ten times a second while playing, and after each change at rest. */
export interface Status {
  type: "status";
  run: number;
  tick: number;
  /** Every column of statistics at this tick. Null is missing. */
  columns: (number | null)[];
  ticksPerSecond: number;
  /** A string past 2^53. */
  population: number | string;
  heapBytes: number;
  threads: number;
  deviceName: string | null;
  /** Seconds a tick, of late. */
  phases: { name: string; seconds: number }[];
}

/** Every sample, in at most 2,048 buckets. Keep the buckets before `first` and replace the rest. */
export interface Series {
  type: "series";
  run: number;
  first: number;
  /** Ticks in a bucket. It doubles as the run grows, and then `first` is 0. */
  width: number;
  /** Each bucket's first tick. */
  ticks: number[];
  /** The columns of scalars and vectors; `column` indexes Status.columns. */
  columns: {
    column: number;
    min: (number | null)[];
    max: (number | null)[];
    mean: (number | null)[];
  }[];
}

/** Edits and actions that have happened, but for those from an input file. Keep the entries
 *  before `first` and replace the rest. */
export interface Log {
  type: "log";
  run: number;
  first: number;
  /** `value` is null for an action. */
  entries: { tick: number; id: string; value: string | null }[];
}

/** Sent after each change at rest, and on request. `hash` is null once the run has failed. */
export interface Replay {
  type: "replay";
  run: number;
  tick: number;
  hash: string | null;
  command: string;
}

export type Message = Hello | Ack | State | Status | Series | Log | Replay | StudyList;

// ---- From the server, as bytes ----

/** Where an array starts, in bytes after the header. Always a multiple of 4. */
export type Offset = number;

export interface Palette {
  /** The lane that gives the colours, or null for a single colour. */
  lane: string | null;
  /** 0xRRGGBBAA. */
  colors: number[];
  /** One for each colour, or none for a ramp. */
  names: string[];
  /** Of a ramp: the numbers at its first and last colours. */
  range?: [number, number];
}

interface LayerBase {
  id: string;
  palette: Palette;
}

/** Pixels over `rect`, row by row from its least y: u8 red, green, blue and straight alpha. */
export interface Image {
  rect: Rect;
  width: number;
  height: number;
  rgba: Offset;
}

/** A grid covers the world. With hexagons the world is columns + 1/2 cells across (columns, if it
 *  has one row) and rows + 1/3 down, and the middle of cell (x, y) is at
 *  (x + 1/2 + (y odd ? 1/2 : 0), y + 2/3). */
export interface GridLayer extends LayerBase {
  kind: "grid";
  columns: number;
  rows: number;
  hexagons: boolean;
  /** The cells in view, as u8 indices into the palette, row by row. */
  cells?: { column: number; row: number; width: number; height: number; colors: Offset };
  /** In their place, when cells are smaller than pixels. With neither, none is in view. */
  image?: Image;
}

export interface EdgeLayer extends LayerBase {
  kind: "edges";
  directed: boolean;
  /** Edges in the graph, and how many of them are shown. */
  total: number;
  count: number;
  /** f32 x, y for each node that a shown edge touches. NaN where a node is nowhere. */
  nodeCount: number;
  nodes: Offset;
  /** Only when they differ from the last that this connection got for this layer: u32 source,
   *  target (indices into `nodes`) for each edge, and u8 indices into the palette. */
  edges?: { ends: Offset; colors: Offset };
}

export interface AgentLayer extends LayerBase {
  kind: "agents";
  living: number;
  /** Whether they stand in the middles of cells. */
  onCells: boolean;
  /** The living agents in view: f32 x, y for each, and u8 indices into the palette. */
  points?: { count: number; positions: Offset; colors: Offset };
  /** In their place, their density and mean colour. */
  image?: Image;
}

export interface CohortLayer extends LayerBase {
  kind: "cohorts";
  /** The first lane is the count. */
  lanes: string[];
  /** Rows in all; `rows` holds at most the 500 largest, largest first. */
  total: number;
  rows: { color: number; values: string[] }[];
}

export type Layer = GridLayer | EdgeLayer | AgentLayer | CohortLayer;

export interface Selection {
  kind: "agent" | "cell";
  /** The population, or the first grid. */
  layer: string;
  /** An agent's id, or a cell's "x, y". Null if no living agent had the id that was asked for. */
  id: string | null;
  /** False once the agent has gone. It then has no lanes. */
  alive: boolean;
  x: number | null;
  y: number | null;
  lanes: { id: string; value: string }[];
}

export interface FrameHeader {
  run: number;
  tick: number;
  world: { width: number; height: number; yDown: boolean };
  /** What a view must take in to show everything. */
  bounds: Rect;
  /** In order of drawing. */
  layers: Layer[];
  selection: Selection | null;
}
