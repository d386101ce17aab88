// What the server has said about the run. Nothing else writes these signals.
import { batch, computed, type Signal, signal } from "@preact/signals";
import { link, listen } from "../connection";
import type { Log, Message, Replay, Series, State, Status } from "../protocol";
import { type Frame, FrameReader } from "../view/frame";

export const state = signal<State | null>(null);

/** A signal that reads as null once another run has been built. */
function ofPresentRun<Of extends { run: number }>(latest: Signal<Of | null>): { value: Of | null } {
  const present = computed(() => (latest.value?.run === state.value?.run ? latest.value : null));
  return {
    get value() {
      return present.value;
    },
    set value(next) {
      latest.value = next;
    },
  };
}

export const status = ofPresentRun(signal<Status | null>(null));
/** The whole of it, as is the log. */
export const series = ofPresentRun(signal<Series | null>(null));
export const log = ofPresentRun(signal<Log | null>(null));
export const replay = ofPresentRun(signal<Replay | null>(null));
/** The last one, which stays up until the model's next run has one of its own. */
export const frame = signal<Frame | null>(null);

export const playing = computed(() => state.value?.phase === "playing");
/** Whether there is a run that can go on. */
export const alive = computed(
  () => link.value === "open" && (playing.value || state.value?.phase === "paused"),
);
/** Whether there is anything for the canvas, which a model of cohorts alone has not. */
export const drawable = computed(
  () => frame.value?.layers.some(({ kind }) => kind !== "cohorts") ?? false,
);

function spliced<Item>(old: readonly Item[] | undefined, first: number, rest: Item[]): Item[] {
  return (old ?? []).slice(0, first).concat(rest);
}

function joinSeries(old: Series | null, next: Series): Series {
  const { first } = next;
  const columns = next.columns.map(({ column, min, max, mean }, index) => ({
    column,
    min: spliced(old?.columns[index]?.min, first, min),
    max: spliced(old?.columns[index]?.max, first, max),
    mean: spliced(old?.columns[index]?.mean, first, mean),
  }));
  return { ...next, ticks: spliced(old?.ticks, first, next.ticks), columns };
}

function take(message: Message): void {
  switch (message.type) {
    case "state":
      if (message.model?.model !== state.value?.model?.model) frame.value = null;
      state.value = message;
      break;
    case "status":
      status.value = message;
      break;
    case "series":
      series.value = joinSeries(series.value, message);
      break;
    case "log":
      log.value = {
        ...message,
        entries: spliced(log.value?.entries, message.first, message.entries),
      };
      break;
    case "replay":
      replay.value = message;
      break;
  }
}

const reader = new FrameReader();

listen((message) => {
  if (message instanceof ArrayBuffer) frame.value = reader.read(message);
  else batch(() => take(message));
});
