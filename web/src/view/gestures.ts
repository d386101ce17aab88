import type { Point } from "./camera";

/** Points are in CSS pixels from the element's top left corner. */
export interface Gestures {
  drag: (by: Point) => void;
  zoom: (factor: number, at: Point) => void;
  click: (at: Point) => void;
}

/** A press that moves less than this is a click. */
const CLICK_SLACK = 4;
const PIXELS_IN_A_LINE = 33;
const ZOOM_PER_PIXEL = 0.002;

function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** Reads the mouse, the wheel and fingers, for as long as the element exists. */
export function watchGestures(element: HTMLElement, gestures: Gestures): void {
  const pressed = new Map<number, Point>();
  let moved = false;
  const pointOf = (event: MouseEvent): Point => {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    moved = pressed.size > 1;
  };
  element.onpointermove = (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (!from || (!moved && distance(from, to) < CLICK_SLACK)) return;
    moved = true;
    pressed.set(event.pointerId, to);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) gestures.zoom((distance(to, other) + 1) / (distance(from, other) + 1), other);
    else gestures.drag([to[0] - from[0], to[1] - from[1]]);
  };
  element.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && !moved) gestures.click(pointOf(event));
  };
  element.onpointercancel = (event) => pressed.delete(event.pointerId);
  element.onwheel = (event) => {
    event.preventDefault();
    const pixels =
      event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_IN_A_LINE);
    gestures.zoom(Math.exp(-ZOOM_PER_PIXEL * pixels), pointOf(event));
  };
}
