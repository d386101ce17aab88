// What the user does to the run.
import { computed, signal } from "@preact/signals";
import { refusal, send } from "../connection";
import type { Command, Device, Value } from "../protocol";
import { alive, playing, state } from "./store";

/** A dragged slider is sent this often, since every edit lengthens the replay command. */
const EDIT_PERIOD_MS = 100;
/** A control shows its edit for this long, and then whatever the server says. */
const EDIT_SHOWN_MS = 1000;

const shownEdits = signal<ReadonlyMap<string, Value>>(new Map());
const heldEdits = new Map<string, Value>();
let holding: number | undefined;
let showing: number | undefined;

/** What the next build is to change, besides the reload parameters that the server keeps. */
export const nextBuild = signal<{ seed?: string; device?: Device }>({});

export const seedIsDue = computed(
  () => (nextBuild.value.seed ?? state.value?.seed) !== state.value?.seed,
);
export const deviceIsDue = computed(
  () => (nextBuild.value.device ?? state.value?.device) !== state.value?.device,
);

export function isDue(id: string): boolean {
  return Object.hasOwn(state.value?.pending ?? {}, id);
}

export function shownValue(id: string): Value | undefined {
  return shownEdits.value.get(id) ?? (isDue(id) ? state.value?.pending : state.value?.params)?.[id];
}

function sendHeldEdits(): void {
  clearTimeout(holding);
  holding = heldEdits.size > 0 ? window.setTimeout(sendHeldEdits, EDIT_PERIOD_MS) : undefined;
  for (const [id, value] of heldEdits) send({ type: "set", id, value });
  heldEdits.clear();
}

export function edit(id: string, value: Value): void {
  refusal.value = "";
  shownEdits.value = new Map(shownEdits.value).set(id, value);
  clearTimeout(showing);
  showing = window.setTimeout(() => (shownEdits.value = new Map()), EDIT_SHOWN_MS);
  heldEdits.set(id, value);
  if (holding === undefined) sendHeldEdits();
}

/** Sends a command after any edits that came before it. */
export function command(what: Command): void {
  refusal.value = "";
  sendHeldEdits();
  send(what);
}

export function build(changes: { model?: string; defaults?: boolean } = {}): void {
  command({ type: "build", ...nextBuild.value, ...changes });
  nextBuild.value = {};
  if (changes.model !== undefined || changes.defaults) shownEdits.value = new Map();
}

export function togglePlay(): void {
  if (alive.value) command({ type: playing.value ? "pause" : "play" });
}

export function step(): void {
  if (alive.value) command({ type: "step" });
}
