// What the page and the server say about studies (docs/app-protocol.md). Types only.

/** A study is named by its index in this list, which only grows. */
export interface StudyList {
  type: "study.list";
  studies: StudyEntry[];
}

export interface StudyEntry {
  name: string;
  folder: string;
  /** By --open. The app only reads it. */
  given: boolean;
  /** The rest belong to a sweep that the app started. A model that is no C file has no command. */
  command?: string | null;
  /** While it runs. */
  progress?: {
    stage: "starting" | "listing" | "running" | "writing";
    done?: number;
    total?: number;
    secondsLeft?: number | null;
  } | null;
  /** Why it ended early, unless it was stopped. */
  problem?: string;
}

export interface Factor {
  name: string;
  /** Rising. None for a factor that was drawn from a span. */
  levels: string[];
  first: string;
}

export interface Outline {
  model: string;
  steps: number;
  replicates: number;
  factors: Factor[];
  measures: string[];
  series: string[];
  isSearch: boolean;
  /** Whether each factor changes while the others stay at their `first`. */
  isGrid: boolean;
  points: number;
  total: number;
  done: number;
  failed: number;
  finished: boolean;
  /** Once the study has been seen to grow. */
  secondsLeft: number | null;
}

/** For each factor, the level that a point must have, or null for any. */
export type Held = (string | null)[];

export interface Point {
  /** Its name in the tables. */
  point: string;
  levels: string[];
}

export interface Run extends Point {
  replicate: number;
  seed: string;
  status: "ok" | "failed" | "crashed" | "timed_out" | "hung";
  reason: string;
  tick: number;
  hash: string | null;
  measures: (number | null)[];
}

/** At most 50 rows. */
export interface Page<Row> {
  rows: Row[];
  more: boolean;
}

/** Tick, runs, mean, its interval's two ends, and the 5, 25, 50, 75 and 95% quantiles. */
export type Band = [number, number, ...(number | null)[]];

/** One level, or the range from `low` to `high`. "never" has no numbers. */
export interface Part {
  low: number | null;
  high: number | null;
  middle: number | null;
  level: string | null;
}

export interface Axis {
  name: string;
  scale: "linear" | "log" | "words";
  parts: Part[];
}

/** The points at one part of each axis. `point` is the first of them. */
export interface Cell {
  x: number;
  y: number;
  points: number;
  point: string;
}

export interface ResponseCell extends Cell {
  runs: number;
  /** The runs that have the measure. */
  values: number;
  mean: number | null;
  low: number | null;
  high: number | null;
}

export interface Response {
  measure: string;
  x: Axis;
  y: Axis | null;
  cells: ResponseCell[];
}

export interface Search {
  method: string;
  measure: string;
  maximizes: boolean;
  /** Points for each of `trials`. */
  stride: number;
  /** Points tried, the stride's best objective, and the best so far or the cells filled. */
  trials: [number, number | null, number | null][];
  best: (Point & Record<"objective" | "confirmed" | "error", number | null>) | null;
  pattern: { x: Axis; y: Axis; cells: Cell[]; size: number } | null;
}

/** Options of `populace sweep` without their dashes, and their values. */
export type SweepOptions = [string, string][];

export interface Estimate {
  points: number;
  runs: number;
  workers: number;
  seconds: number;
  memoryBytes: number;
  diskBytes: number;
  /** Why a trial run failed, or "". */
  failure: string;
  command: string | null;
}

export interface RunOrder {
  factor?: number;
  measure?: number;
  descending?: boolean;
}

type About<Fields = object> = Fields & { study: number };

/** For each type of question, its fields and the `answer` of its Ack. */
export interface Questions {
  "study.outline": [About, Outline];
  /** The points that have a series. */
  "study.points": [About<{ held: Held; page: number }>, Page<Point>];
  /** Of at most eight points, at every `stride`th sample. */
  "study.bands": [
    About<{ points: string[]; series: number }>,
    { points: { point: string; bands: Band[] }[]; stride: number },
  ];
  /** Curves have at most 201 parts of `x` and 8 of `y`, and a map 101 of each. */
  "study.response": [
    About<{ measure: number; x: number; y?: number; held: Held; map?: boolean }>,
    Response,
  ];
  "study.search": [About, Search];
  "study.runs": [About<RunOrder & { page: number; failed: boolean; point?: string }>, Page<Run>];
  /** Builds the run, unless `compiles` names a file that must first come back as `trust`. */
  "study.open": [
    About<{ point: string; replicate: number; trust?: string }>,
    { compiles: string | null },
  ];
  "study.estimate": [{ options: SweepOptions }, Estimate];
  "study.start": [{ options: SweepOptions }, { study: number }];
  "study.stop": [About, undefined];
  "study.resume": [About, { study: number }];
}
