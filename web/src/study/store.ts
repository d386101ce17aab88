// The studies that the server has, and what this tab has chosen to see of them.
import { effect, signal } from "@preact/signals";
import { listen } from "../connection";
import { firstPage } from "../pages";
import type { Held, Outline, Point, RunOrder, StudyEntry } from "./protocol";

export const studies = signal<readonly StudyEntry[]>([]);

listen((message) => {
  if (message instanceof ArrayBuffer || message.type !== "study.list") return;
  studies.value = message.studies;
  firstPage.value = message.studies[0]?.given ? "study" : "run";
});

export type View = "series" | "response" | "map" | "search" | "runs";

/** What is left out has a default that depends on the study. */
export interface Choices {
  study: number;
  /** The form for a new sweep is shown in place of the study. */
  planning?: boolean;
  view?: View;
  measure?: number;
  x?: number;
  /** The factor with a line for each level, or -1. */
  lines?: number;
  y?: number;
  held?: Held;
  series?: number;
  band?: number;
  points?: Point[];
  filter?: Held;
  order?: RunOrder;
  failed?: boolean;
  point?: string;
  page?: number;
}

// An address is new at each start of the app, and may have the last one's port.
const STORAGE_KEY = `populace-study ${location.pathname}`;

export const choices = signal(
  JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{"study": 0}') as Choices,
);
effect(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(choices.value)));

export function choose(changes: Partial<Choices>): void {
  choices.value = { ...choices.value, ...changes };
}

export function showStudy(study: number): void {
  choices.value = { study };
}

/** Without a point, every run. */
export function showRuns(point?: string, failed = false): void {
  choose({ view: "runs", point, failed, page: 0 });
}

/** What each view gets. */
export interface ViewProps {
  study: number;
  outline: Outline;
  /** Changes when the study does. */
  version: string;
}
