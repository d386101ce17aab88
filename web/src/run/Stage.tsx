import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { link } from "../connection";
import { useShortcuts } from "../ui/shortcuts";
import { useSize } from "../ui/size";
import type { Point } from "../view/camera";
import { BACKGROUND } from "../view/colors";
import { watchGestures } from "../view/gestures";
import { Renderer } from "../view/Renderer";
import { drawable, frame } from "./store";
import * as viewport from "./viewport";

const ARROW_DRAGS: Record<string, Point> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

let shown: { canvas: HTMLCanvasElement; renderer: Renderer } | undefined;
let scheduled = false;

/** Draws the view now. The canvas can be copied until the browser next shows it. */
export function drawView(): HTMLCanvasElement | undefined {
  const camera = viewport.camera.value;
  if (!shown || !frame.value || !camera || !drawable.value) return undefined;
  shown.renderer.draw(frame.value, camera);
  return shown.canvas;
}

function scheduleDrawing(): void {
  if (scheduled || viewport.size.peek().height === 0) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    viewport.requestFrame();
    drawView();
  });
}

function Marker(): JSX.Element | null {
  const [point, camera] = [viewport.selectedPoint.value, viewport.camera.value];
  if (!point || !camera) return null;
  const [left, top] = camera.toScreen(...point);
  return <span class="marker" data-testid="marker" style={{ left, top }} />;
}

/** The canvas. It asks for a frame whenever it draws one, so a slow browser gets fewer. */
export function Stage(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [failure, setFailure] = useState("");
  const size = useSize(canvas);

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const start = (): void => {
      try {
        shown = { canvas: element, renderer: new Renderer(element) };
      } catch (error) {
        setFailure((error as Error).message);
      }
      scheduleDrawing();
    };
    const lose = (event: Event): void => {
      event.preventDefault();
      shown = undefined;
    };
    // A browser takes the contexts of canvases that have left the page, and tells them too.
    const leaving = new AbortController();
    element.addEventListener("webglcontextlost", lose, { signal: leaving.signal });
    element.addEventListener("webglcontextrestored", start, { signal: leaving.signal });
    watchGestures(element, { drag: viewport.drag, zoom: viewport.zoom, click: viewport.pick });
    start();
    return () => {
      leaving.abort();
      shown = undefined;
    };
  }, []);

  useLayoutEffect(() => {
    viewport.size.value = size;
  }, [size]);

  useLayoutEffect(() => {
    const watched = [viewport.camera, viewport.settings, viewport.size, link];
    const stops = watched.map((signal) => signal.subscribe(scheduleDrawing));
    return () => stops.forEach((stop) => stop());
  }, []);

  useShortcuts([
    {
      keys: Object.keys(ARROW_DRAGS),
      does: "Pan",
      run: (key) => viewport.drag(ARROW_DRAGS[key] ?? [0, 0]),
    },
    { keys: ["Enter"], does: "Inspect what is in the middle", run: () => viewport.pick() },
  ]);

  return (
    <div class="stage" style={{ background: BACKGROUND }}>
      <canvas
        ref={canvas}
        tabIndex={0}
        style={{ visibility: drawable.value ? "visible" : "hidden" }}
        role="application"
        aria-label="View. The arrow keys pan, plus and minus zoom, and Enter inspects the middle."
      />
      <span class="crosshair" />
      <Marker />
      {failure && <p class="placeholder">{failure} Everything but the view still works.</p>}
    </div>
  );
}
