// Where this tab is looking, and the requests for frames that follow from it.
import { computed, effect, signal } from "@preact/signals";
import { send } from "../connection";
import type { Command } from "../protocol";
import type { Size } from "../ui/size";
import { Camera, type Point, type Pose } from "../view/camera";
import { coreBounds } from "../view/core";
import { command } from "./commands";
import { frame, state } from "./store";

export type AgentStyle = "auto" | "points" | "density";

interface Settings {
  /** The model and the world that the pose belongs to. */
  scene: string;
  pose: Pose | null;
  following: boolean;
  agents: AgentStyle;
  edges: boolean;
}

const STORAGE_KEY = "populace-viewport";
const PICK_PIXELS = 9;
const FOLLOWING_ZOOM = 4;
/** A followed agent moves on between a request and its frame, so ask for more than the view. */
const FOLLOWING_SPREAD = 1.3;

export const size = signal<Size>({ width: 0, height: 0 });
export const settings = signal<Settings>({
  scene: "",
  pose: null,
  following: false,
  agents: "auto",
  edges: true,
  ...(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}") as Partial<Settings>),
});
effect(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(settings.value)));

const scene = computed(() => JSON.stringify([state.value?.model?.model, frame.value?.world]));
const chosenPose = computed(() =>
  settings.value.scene === scene.value ? settings.value.pose : null,
);

export const selectedPoint = computed((): Point | null => {
  const { x, y } = frame.value?.selection ?? {};
  return typeof x === "number" && typeof y === "number" ? [x, y] : null;
});
export const following = computed(
  () => settings.value.following && chosenPose.value !== null && selectedPoint.value !== null,
);

const hasLayout = computed(() => state.value?.hasLayout);
const bounds = computed(
  () => frame.value && (hasLayout.value ? coreBounds(frame.value) : frame.value.bounds),
);

export const camera = computed(
  () =>
    bounds.value &&
    new Camera(bounds.value, frame.value?.world.yDown ?? false, size.value, chosenPose.value),
);

export function change(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
}

function look(pose: Pose | null | undefined, follow: boolean): void {
  if (pose !== undefined) change({ scene: scene.value, pose, following: follow });
}

// The pose itself moves, so that the view stays put when its agent dies or is let go.
effect(() => {
  const [pose, point] = [chosenPose.value, selectedPoint.value];
  if (following.value && pose && point && (pose.x !== point[0] || pose.y !== point[1]))
    look({ ...pose, x: point[0], y: point[1] }, true);
});

export function fit(): void {
  look(null, false);
}

export function drag(by: Point): void {
  look(camera.value?.dragged(by), false);
}

export function zoom(factor: number, at?: Point): void {
  look(camera.value?.zoomed(factor, following.value ? undefined : at), following.value);
}

export function toggleFollowing(): void {
  const now = camera.value;
  if (following.value) change({ following: false });
  else if (now && selectedPoint.value)
    look(now.zoomed(Math.max(1, FOLLOWING_ZOOM / now.zoom)), true);
}

/** Selects what is at a pixel, or else in the middle. */
export function pick(at: Point = [size.value.width / 2, size.value.height / 2]): void {
  if (!camera.value) return;
  const [x, y] = camera.value.toWorld(at);
  select({ type: "pick", x, y, radius: PICK_PIXELS / camera.value.pose.scale });
}

/** With no argument it clears the selection. */
export function select(how: Command = { type: "select" }): void {
  change({ following: false });
  command(how);
}

export function requestFrame(): void {
  const { agents, edges } = settings.value;
  const spread = following.value ? FOLLOWING_SPREAD : 1;
  const pixels = (length: number): number =>
    Math.max(1, Math.round(length * spread * devicePixelRatio));
  const [width, height] = [pixels(size.value.width), pixels(size.value.height)];
  const rect = chosenPose.value ? camera.value?.rect(spread) : undefined;
  send({ type: "frame", width, height, rect, agents, edges });
}
