import type { Rect } from "../protocol";
import type { Size } from "../ui/size";

export type Point = readonly [x: number, y: number];

/** The world point in the middle of the view, and CSS pixels for each world unit. */
export interface Pose {
  x: number;
  y: number;
  scale: number;
  /** The scale at which the view last fitted, which a frame of only a part cannot tell. */
  fitted: number;
}

const MARGIN = 14;
const LEAST_ZOOM = 0.1;
/** Single-precision positions get coarse past this. */
const MOST_ZOOM = 20_000;

/** Maps a world to a view's CSS pixels, which count from its top left corner. */
export class Camera {
  readonly pose: Pose;
  /** Pixels down the screen for each world unit of y. */
  readonly scaleY: number;

  /** With no pose it takes in the bounds. */
  constructor(
    bounds: Rect,
    yDown: boolean,
    readonly size: Size,
    pose: Pose | null,
  ) {
    const [left, low, right, high] = bounds;
    const room = (pixels: number): number => Math.max(1, pixels - 2 * MARGIN);
    const scale = Math.min(room(size.width) / (right - left), room(size.height) / (high - low));
    const fitted = Number.isFinite(scale) ? scale : 1;
    this.pose = pose ?? { x: (left + right) / 2, y: (low + high) / 2, scale: fitted, fitted };
    this.scaleY = yDown ? this.pose.scale : -this.pose.scale;
  }

  get zoom(): number {
    return this.pose.scale / this.pose.fitted;
  }

  toScreen(x: number, y: number): Point {
    const { size, pose } = this;
    return [
      size.width / 2 + (x - pose.x) * pose.scale,
      size.height / 2 + (y - pose.y) * this.scaleY,
    ];
  }

  toWorld([across, down]: Point): Point {
    const { size, pose } = this;
    return [
      pose.x + (across - size.width / 2) / pose.scale,
      pose.y + (down - size.height / 2) / this.scaleY,
    ];
  }

  /** What is in view, or in one `spread` times as wide and high. */
  rect(spread = 1): Rect {
    const { x, y, scale } = this.pose;
    const reach = spread / (2 * scale);
    const [dx, dy] = [this.size.width * reach, this.size.height * reach];
    return [x - dx, y - dy, x + dx, y + dy];
  }

  /** The pose after the picture is dragged by so many pixels. */
  dragged([across, down]: Point): Pose {
    const { x, y, scale } = this.pose;
    return { ...this.pose, x: x - across / scale, y: y - down / this.scaleY };
  }

  /** The pose after a zoom that keeps the pixel `at` in place, or else the middle. */
  zoomed(factor: number, at?: Point): Pose {
    const { pose } = this;
    const scale = pose.fitted * Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.zoom * factor));
    const [x, y] = at ? this.toWorld(at) : [pose.x, pose.y];
    const kept = pose.scale / scale;
    return { ...pose, x: x + (pose.x - x) * kept, y: y + (pose.y - y) * kept, scale };
  }
}
